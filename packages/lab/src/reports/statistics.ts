/** For 95% intervals. */
const Z = 1.959964;

/** A share with its Wilson interval. `share` is null when there was nothing to count. */
export function rate(outcomes: boolean[]) {
  const of = outcomes.length;
  const count = outcomes.filter(Boolean).length;
  const centre = (count + Z ** 2 / 2) / (of + Z ** 2);
  const margin = (Z / (of + Z ** 2)) * Math.sqrt((of && (count * (of - count)) / of) + Z ** 2 / 4);
  const interval = { low: Math.max(0, centre - margin), high: Math.min(1, centre + margin) };
  return { kind: 'rate' as const, count, of, share: of ? count / of : null, ...interval };
}

/** How much more often the first of each pair holds, with Bonett and Price's interval and McNemar's exact test. */
export function pairedDifference(pairs: [boolean, boolean][]) {
  const of = pairs.length;
  const gained = pairs.filter(([first, second]) => first && !second).length;
  const lost = pairs.filter(([first, second]) => second && !first).length;
  const centre = (gained - lost) / (of + 2);
  const margin = Z * Math.sqrt(((gained + lost + 2) / (of + 2) - centre ** 2) / (of + 2));
  const interval = { low: Math.max(-1, centre - margin), high: Math.min(1, centre + margin) };
  const share = of ? (gained - lost) / of : null;
  return { kind: 'difference' as const, gained, lost, of, share, ...interval, p: signTest(gained, lost) };
}

/** The chance that fair coins split at least this unevenly. Summed from logarithms, which do not underflow. */
function signTest(heads: number, tails: number): number {
  const tosses = heads + tails;
  let logChance = -tosses * Math.LN2;
  let tail = 0;
  for (let k = 0; k <= Math.min(heads, tails); k++) {
    tail += Math.exp(logChance);
    logChance += Math.log((tosses - k) / (k + 1));
  }
  return Math.min(1, 2 * tail);
}
