import { hostedForge, openApi, plainGit, type Branches, type Caller } from '@capstan/forge';
import type { Store } from '@capstan/store';
import { bundleOf } from '@capstan/store/forge/pull-requests';
import type { Site } from '../site.ts';

/** The forge behind a site. It asks git at most once where the branches stand, so open it anew for each look. */
export function openForge(store: Store, site: Site, caller: Caller) {
  const branches = branchesOf(store, site);
  return site.connection ? hostedForge(openApi(site.connection, caller), branches) : plainGit(branches);
}

function branchesOf(store: Store, { mirror, signal }: Site): Branches {
  let tips: Promise<Map<string, string>> | undefined;
  let fetched: Promise<unknown> | undefined;

  async function obtain(sha: string): Promise<boolean> {
    if (await mirror.has(sha)) return true;
    await (fetched ??= mirror.fetch(signal));
    if (await mirror.has(sha)) return true;
    // A branch that was squashed and deleted leaves its commit on no branch.
    const bundle = await bundleOf(store, sha);
    if (bundle) await mirror.unbundle(bundle);
    return bundle !== null;
  }

  return {
    tip: async (branch) => (await (tips ??= mirror.remoteTips(signal))).get(branch),
    async compare(head, baseTip) {
      if (!(await obtain(baseTip)) || !(await obtain(head))) return 'unknown';
      if (await mirror.holdsChange(baseTip, head)) return 'merged';
      return (await mirror.conflicts(head, baseTip)) ? 'conflicting' : 'mergeable';
    },
  };
}
