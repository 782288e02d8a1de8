import { lensOf, roleOf, type Finding, type Role, type Step, type TicketState } from '@capstan/core';
import type { Image } from '../providers/provider.ts';
import type { ReadableDiff } from '../tools/diff-pages.ts';
import { conventionsOf } from './conventions.ts';
import { diffOf, type FileDiff } from './diff.ts';
import { instructionsFor, lensFor } from './instructions.ts';
import { tagged } from './markup.ts';
import { filesOf, readSetOf } from './read-set.ts';
import { repositoryMap } from './repository-map.ts';
import { foldersAbove, type BaseRepository } from './repository.ts';
import system from './text/system.md?raw';
import {
  blockersBlock,
  commandsBlock,
  designBlock,
  failuresBlock,
  guidanceBlock,
  interfaceBlock,
  rulingsBlock,
  ticketBlock,
} from './ticket-blocks.ts';

export interface PromptInput {
  step: Step;
  state: TicketState;
  ticket: { title: string; body: string; images: Image[] };
  repository: BaseRepository;
  /** From the base to the commit that the turn starts on. */
  diff: FileDiff[] | null;
}

export interface PromptBlock {
  name: string;
  text: string;
  images?: Image[];
  /** Another turn is likely to begin with the same blocks, up to and including this one. */
  shared?: boolean;
}

export interface Prompt {
  system: string;
  blocks: PromptBlock[];
  diffs: ReadableDiff[];
}

/** Decides what a turn sees. Blocks go from the most stable to the least, so that turns share a cached prefix. */
export async function buildPrompt({ step, state, ticket, repository, diff }: PromptInput): Promise<Prompt> {
  const role = roleOf(step);
  if (!role) throw new Error(`A ${step.kind} step has no prompt`);
  const lens = lensOf(step);
  const { design } = state;
  const isChecker = role === 'checker';
  const continuesWork = role === 'coder' && !lens;

  const wanted = filesOf(design?.readSet ?? []);
  const changed = continuesWork || role === 'code-reviewer' ? (diff ?? []) : [];
  const readFolders = new Set(wanted.flatMap(({ path }) => foldersAbove(path)));
  const otherFolders = new Set(
    changed.flatMap(({ path }) => foldersAbove(path)).filter((folder) => !readFolders.has(folder)),
  );
  const [conventions, readConventions, diffConventions, readSet, files] = await Promise.all([
    conventionsOf(repository, ['.']),
    conventionsOf(repository, [...readFolders]),
    conventionsOf(repository, [...otherFolders]),
    readSetOf(repository, wanted),
    role === 'planner' ? repository.listFiles() : null,
  ]);
  const change = await diffOf({
    repository,
    files: changed,
    facts: state.attempt?.change.facts,
    checkerFiles: state.checker?.kind === 'usable' ? state.checker.tests.files : [],
    alreadyWhole: readSet.whole,
  });

  const blocks: PromptBlock[] = [
    { name: 'conventions', text: conventions },
    // Up to here, every ticket on this commit begins alike.
    { name: 'commands', text: commandsBlock(state), shared: true },
    { name: 'ticket', text: ticketBlock(ticket, state), images: ticket.images, shared: true },
    { name: 'folder conventions', text: readConventions },
    { name: 'read set', text: readSet.text, shared: true },
    { name: 'repository map', text: files ? repositoryMap(files.map(({ path }) => path)) : '' },
    isChecker
      ? { name: 'interface', text: design ? interfaceBlock(design) : '' }
      : { name: 'design', text: design ? designBlock(design) : '', shared: true },
    { name: 'conventions of changed folders', text: diffConventions },
    { name: 'diff', text: change.text, shared: true },
    { name: 'blockers', text: blockersBlock(blockersFor(role, lens, state)) },
    { name: 'failures', text: continuesWork ? failuresBlock(state.failures) : '' },
    // A ruling quotes a finding, and so the design or the code.
    { name: 'rulings', text: isChecker ? '' : rulingsBlock(state) },
    { name: 'guidance', text: guidanceBlock(state) },
    { name: 'instructions', text: tagged('instructions', instructionsFor(role)), shared: !!lens },
    { name: 'lens', text: lens ? tagged('instructions', lensFor(role, lens)) : '' },
  ];
  return { system, blocks: blocks.filter(({ text }) => text), diffs: change.diffs };
}

function blockersFor(role: Role, lens: string | null, { designLoop, codeLoop, pullRequest }: TicketState): Finding[] {
  switch (role) {
    case 'checker':
      return [];
    case 'planner':
    case 'designer':
    case 'design-reviewer':
      return designLoop.blockers;
    case 'coder':
      // A candidate starts from what is published. Until something is, the blockers are about code that it never sees.
      return lens && !pullRequest ? [] : codeLoop.blockers;
    case 'code-reviewer':
      return codeLoop.blockers;
  }
}
