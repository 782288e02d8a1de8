import { DEFAULT_SETTINGS } from '@capstan/core';
import type { ScriptedCall } from '@capstan/demo';
import { partOf, type Job, type Turn } from '../workload/parts.ts';
import { editedLine, git } from '../workload/project.ts';
import { playing, withStage } from '../workload/stage.ts';
import { openPeer, type Peer } from './peers.ts';

/**
 * Takes a peer along a ticket's path as cheaply as a script around it could: one-line instructions, an author who
 * resumes one session, and fresh reviewers who run one after the other. With no rounds of review it works alone.
 */
export async function orchestrate(folder: string, peer: Peer, job: Job, reviewed: boolean): Promise<ScriptedCall[]> {
  const { project, rounds } = job;
  const ticket = `# ${project.ticket.title}\n\n${project.ticket.body}`;
  let turn: Turn = { role: 'planner', round: 1, lens: null };
  const script = playing((call) => partOf(job, peer.dialect, turn, call));

  return withStage(script, async ({ url, calls, faults }) => {
    // Sessions are kept by home, so the reviewers' do not get in the way of the author's.
    const author = await openPeer(folder, peer, project.folder, url);
    const reviewer = await openPeer(folder, peer, project.folder, url);

    async function write(role: string, round: number, prompt: string): Promise<string> {
      turn = { role, round, lens: null };
      return (await author(prompt, ...(role === 'planner' ? [] : ['--continue']))).stdout;
    }

    async function review(role: string, round: number, subject: string): Promise<string> {
      const findings = [];
      for (const lens of reviewed ? DEFAULT_SETTINGS.reviewers : []) {
        turn = { role, round, lens };
        findings.push((await reviewer(`${ticket}\n\n${subject}\n\nReview this for ${lens}.`)).stdout);
      }
      return findings.join('');
    }

    try {
      let design = await write('planner', 1, `${ticket}\n\nPlan this.`);
      let findings = '';
      for (let round = 1; round <= rounds.design; round++) {
        design = await write('designer', round, `Write the design.\n${findings}`);
        findings = await review('design-reviewer', round, design);
      }
      for (let round = 1; round <= rounds.code; round++) {
        await write('coder', round, `Write the code and run the tests.\n${findings}`);
        const { stdout: diff } = await git(project.folder, 'diff');
        if (!diff.includes(editedLine(round))) faults.push(`The edit of round ${round} was not made`);
        findings = await review('code-reviewer', round, `${design}\n\n${diff}`);
      }
    } finally {
      await git(project.folder, 'checkout', '.');
    }
    if (faults.length > 0) throw new Error(`${peer.name} went wrong: ${faults.join('\n')}`);
    return calls;
  });
}
