import { gitIn } from '@capstan/workspace/testing/project';
import { stampIn } from './job.ts';

/** Checks the promise from what the model server and the repository saw. Capstan's tables give only the charge. */
export function audit({ tickets, calls, repository, disruptions }) {
  const branches = gitIn(repository, 'branch', '--list', '--format=%(refname:short)', 'capstan/*').split('\n');
  const breaches = [];
  let repeatedTurns = 0;

  for (const { id, chargedUsd, budgets } of tickets) {
    const breach = (what) => breaches.push(`ticket ${id}: ${what}`);
    const own = calls.filter(({ ticket }) => ticket === String(id));
    const ownBranches = branches.filter((branch) => branch.startsWith(`capstan/${id}-`));
    if (ownBranches.length !== 1) {
      breach(`${ownBranches.length} branches`);
      continue;
    }
    const [branch] = ownBranches;
    if (gitIn(repository, 'rev-list', '--count', `trunk..${branch}`) !== '1') breach('more than one commit');
    if (gitIn(repository, 'reflog', 'show', branch).split('\n').length !== 1)
      breach('the branch moved after it was pushed');

    const plans = new Set(own.map(({ text }) => stampIn(text, 'planner')).filter(Boolean));
    if (plans.size !== 1) breach(`${plans.size} plans were handed on`);
    const published = stampIn(gitIn(repository, 'show', `${branch}:greet.sh`), 'coder');
    const reviews = own.filter(({ role }) => role === 'code-reviewer');
    if (reviews.length < 2 || reviews.some(({ text }) => stampIn(text, 'coder') !== published))
      breach('the branch is not what was reviewed');

    for (const [i, call] of own.entries()) {
      const earlier = own
        .slice(0, i)
        .findLast(({ submitted, role, lens }) => submitted && role === call.role && lens === call.lens);
      if (!earlier || !call.submitted) continue;
      repeatedTurns++;
      const hit = ({ key, from, until }) =>
        (!key || [earlier, call].some(({ headers }) => headers.authorization === `Bearer ${key}`)) &&
        from <= call.at &&
        until >= earlier.at;
      if (!disruptions.some(hit)) breach(`the ${call.role} was paid twice with nothing to cause it`);
    }

    const billBefore = (time) => own.reduce((sum, { at, usd }) => sum + (at < time ? usd : 0), 0);
    for (const { limitUsd, until } of budgets) if (billBefore(until) > limitUsd) breach(`billed past $${limitUsd}`);
    if (chargedUsd < billBefore(Infinity) - 1e-6) breach('a call was not counted');
  }
  return { breaches, repeatedTurns };
}
