import type { ScriptedCall, ScriptedReply, ScriptedTool } from '@capstan/demo';
import { editedLine, prose, SYMBOL, TEST_COMMAND, testThat, type Project, type SourceFile } from './project.ts';

const CHECKER_FILE = 'test/precision.acceptance.test.js';

/** How one program spells each thing that a model can do. */
export interface Dialect {
  read(path: string): ScriptedTool;
  search(pattern: string): ScriptedTool;
  edit(path: string, old: string, replacement: string): ScriptedTool;
  run(command: string): ScriptedTool;
  finish(result: object): ScriptedReply;
}

export interface Job {
  project: Project;
  /** Reviewers block every round before these. */
  rounds: { design: number; code: number };
}

export type Turn = Pick<ScriptedCall, 'role' | 'round' | 'lens'>;

/** A model's side of one turn: it yields each reply, and is given the next request. */
export type Part = Generator<ScriptedReply, ScriptedReply, ScriptedCall>;

/** The same work in any dialect. Whatever a turn needs and its prompt lacks, it asks for and pays for. */
export function* partOf({ project, rounds }: Job, say: Dialect, turn: Turn, first: ScriptedCall): Part {
  const { role, round } = turn;
  const { target, needed, explored } = project;
  if (role === 'planner') {
    const found = yield* expecting(target, say.search(SYMBOL));
    yield* seeing(explored, say, found);
    return say.finish(designOf(project, 'Plan'));
  }

  yield* seeing(needed, say, first);
  switch (role) {
    case 'designer':
      return say.finish(designOf(project, `Design ${round}`));
    case 'design-reviewer':
      requireIn(first, `Design ${round}:`);
      return say.finish(reviewOf(turn, rounds.design, target));
    case 'coder':
      yield { tools: [say.edit(target, editedLine(round - 1), editedLine(round))] };
      yield* expecting('fail 0', say.run(TEST_COMMAND));
      return say.finish({ summary: prose(`Change ${round}`, 300) });
    case 'code-reviewer':
      requireIn(first, editedLine(round));
      return say.finish(reviewOf(turn, rounds.code, target));
    case 'checker': {
      const command = `node --test ${CHECKER_FILE}`;
      yield { tools: [['write', { path: CHECKER_FILE, content: testThat(target, 'is raised', 'precision > 0') }]] };
      yield* expecting('fail 1', say.run(command));
      return say.finish({ summary: prose('Tests', 200), tests: { files: [CHECKER_FILE], command } });
    }
    default:
      throw new Error(`There is no part for the ${role}`);
  }
}

/** Reads, in one reply, those of the files that the request does not hold whole. */
export function* seeing(files: SourceFile[], say: Dialect, call: ScriptedCall) {
  const lacking = ({ text }: ScriptedCall) => files.filter(({ lines }) => !lines.every((line) => text.includes(line)));
  const unseen = lacking(call);
  if (unseen.length === 0) return;
  const next: ScriptedCall = yield { tools: unseen.map(({ path }) => say.read(path)) };
  if (lacking(next).length > 0) throw new Error(`A read did not give the whole file: ${next.results[0]?.slice(-300)}`);
}

function* expecting(wanted: string, tool: ScriptedTool) {
  const next: ScriptedCall = yield { tools: [tool] };
  const output = next.results.join('\n');
  if (!output.includes(wanted)) throw new Error(`${tool[0]} did not give "${wanted}": ${output.slice(0, 500)}`);
  return next;
}

function requireIn({ text }: ScriptedCall, wanted: string): void {
  if (!text.includes(wanted)) throw new Error(`A reviewer was not shown "${wanted}"`);
}

const designOf = ({ size, needed, target }: Project, name: string) => ({
  document: prose(name, size.designBytes),
  readSet: needed.map(({ path }) => ({ path, change: path === target })),
  interface: `precision in ${target}`,
});

function reviewOf({ round, lens }: Turn, lastRound: number, path: string) {
  const claim = prose(`Fault ${round} of ${lens}`, 300);
  const finding = { id: '1', severity: 'major', blocking: true, location: `${path}:${round}`, claim };
  return { findings: round < lastRound && lens === 'correctness' ? [finding] : [] };
}
