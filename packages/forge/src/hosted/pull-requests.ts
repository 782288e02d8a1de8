import { z } from 'zod';
import { conflictRequests, type Branches } from '../branches.ts';
import type { Forge, Proposal } from '../forge.ts';
import { plainGit } from '../plain-git.ts';
import type { Api } from './api.ts';
import { checkRequests } from './checks.ts';
import { ForgeError, when } from './errors.ts';
import { reviewRequests } from './reviews.ts';

const pullSchema = z.object({
  id: z.number(),
  number: z.number(),
  html_url: z.string(),
  state: z.string(),
  merged_at: z.string().nullish(),
  mergeable: z.boolean().nullish(),
  head: z.object({ ref: z.string(), sha: z.string() }),
});
type Pull = z.infer<typeof pullSchema>;

/** GitHub or Gitea. Their pull requests are alike. */
export const hostedForge = (api: Api, branches: Branches): Forge => ({
  async publish(proposal) {
    const known = proposal.number ?? (await find(api, proposal))?.number;
    const pull = known
      ? await api.write('PATCH', `pulls/${known}`, pullSchema, { body: proposal.body })
      : await open(api, proposal);
    return { url: pull.html_url, number: pull.number };
  },

  async follow(followed) {
    // The branch was pushed before the forge was connected.
    if (followed.number === null) return plainGit(branches).follow(followed);
    const pull = await api.get(`pulls/${followed.number}`, pullSchema);
    if (pull.state !== 'open') return { state: pull.merged_at ? 'merged' : 'closed' };

    const stale = followed.justPushed && pull.head.sha !== followed.commit;
    const requests = async () => [
      ...(await reviewRequests(api, pull.number, followed.requestKeys)),
      ...(stale ? [] : await checkRequests(api, pull.head.sha, followed)),
      // Gitea also says "not mergeable" of a draft, and while it is still checking, so git has the last word.
      ...(pull.mergeable === false ? await conflictRequests(branches, followed) : []),
    ];
    return { state: 'open', requests };
  },
});

/** A closed one counts too: a ticket never gets a second. */
async function find(api: Api, { branch, baseBranch }: Proposal): Promise<Pull | undefined> {
  const { kind, owner } = api.connection;
  if (kind === 'gitea') {
    const path = `pulls/${encodeURIComponent(baseBranch)}/${branch}`;
    return api.get(path, pullSchema).catch(when([404], undefined));
  }
  const pulls = await api.list('pulls', pullSchema, { head: `${owner}:${branch}`, state: 'all', direction: 'asc' });
  return pulls.find(({ head }) => head.ref === branch);
}

async function open(api: Api, proposal: Proposal): Promise<Pull> {
  const { title, body, branch: head, baseBranch: base } = proposal;
  try {
    return await api.write('POST', 'pulls', pullSchema, { title, body, head, base });
  } catch (error) {
    // Both forges refuse a second pull request for one branch: another worker's came first.
    const first = error instanceof ForgeError && [409, 422].includes(error.status) && (await find(api, proposal));
    if (!first) throw error;
    return first;
  }
}
