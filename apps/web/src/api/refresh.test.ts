import { QueryClient, QueryObserver } from '@tanstack/react-query';
import { expect, onTestFinished, test, vi } from 'vitest';
import { createRefresher } from './refresh.ts';

/** A query on screen, whose fetches the test answers by hand. */
function watch(client: QueryClient, queryKey: string[]) {
  const answers: ((value: string) => void)[] = [];
  const observer = new QueryObserver(client, {
    queryKey,
    queryFn: () => new Promise<string>((resolve) => answers.push(resolve)),
  });
  onTestFinished(observer.subscribe(() => {}));
  return { answers, shown: () => observer.getCurrentResult().data };
}

const eventually = (check: () => void) => vi.waitFor(check, { timeout: 30_000 });

test('changes that come during a fetch are followed by one more fetch, of their own queries', async () => {
  const client = new QueryClient();
  const refresh = createRefresher(client);
  const changed = watch(client, ['ticket', '1']);
  const other = watch(client, ['ticket', '2']);
  other.answers[0]!('other');

  for (let i = 0; i < 20; i++) refresh([{ topic: 'ticket', id: '1' }]);
  changed.answers[0]!('old');
  await eventually(() => expect(changed.answers).toHaveLength(2));
  changed.answers[1]!('new');

  await eventually(() => expect(changed.shown()).toBe('new'));
  expect([changed.answers.length, other.answers.length]).toEqual([2, 1]);

  refresh('everything');
  await eventually(() => expect([changed.answers.length, other.answers.length]).toEqual([3, 2]));
});
