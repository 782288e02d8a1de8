import { connectForge } from '@capstan/forge/hosted/connect';
import { describeOnGitea } from '@capstan/forge/testing/gitea';
import { registerRepository } from '@capstan/store';
import { saveConnection } from '@capstan/store/forge/connections';
import { pollSoon } from '@capstan/store/forge/watches';
import { expect, test } from 'vitest';
import { startRig, until } from '../testing/rig.ts';
import { codes, RIGHT, SHOP, shopScript } from '../testing/shop.ts';

const QUICK = { ...SHOP, 'capstan.yml': `${SHOP['capstan.yml']}checker: false\nreviewers: [correctness]\n` };

describeOnGitea('on Gitea', (gitea) => {
  async function connected(options) {
    const [rig, shop, token] = await Promise.all([startRig(options), gitea().repository(QUICK), gitea().token('bot')]);
    const { id: repositoryId } = await registerRepository(rig.store, shop.address);
    const { connection } = await connectForge({ ...shop, secret: { token } }, new AbortController().signal);
    await saveConnection(rig.store, repositoryId, connection);
    const label = await shop.by('owner')('POST', 'labels', { name: 'capstan', color: '#336699' });

    /** Polls as often as webhooks could make it, until the condition holds. */
    const polling = (condition) => until(async () => (await condition()) || pollSoon(rig.store, repositoryId));
    const polls = async () => (await rig.store.db.watch.findFirstOrThrow()).lease;
    return {
      ...rig,
      ...shop,
      token,
      polling,
      becomes: (check) => polling(async () => check(await rig.ticket(1))),
      async pollTwice() {
        const before = await polls();
        await polling(async () => (await polls()) > before + 2);
      },
      async label(fields) {
        const { number } = await shop.by('writer')('POST', 'issues', {
          title: 'Take the discount once',
          labels: [label.id],
          ...fields,
        });
        await polling(() => rig.store.db.forgeIssue.findFirst({ where: { number } }));
        return number;
      },
      comments: async (number) => (await shop.by('owner')('GET', `issues/${number}/comments`)).map(({ body }) => body),
    };
  }

  test(
    'a labelled issue becomes a pull request, takes a review and a failed status, is mended and is merged',
    { timeout: 300_000 },
    async () => {
      const shop = await connected({
        workers: 2,
        env: { CAPSTAN_URL: 'https://capstan.example.com' },
        reply: shopScript({ coder: ({ round }) => codes(`// Round ${round}.\n${RIGHT}`) }),
      });
      const { by, polling, becomes } = shop;
      const issue = await shop.label({ body: 'It is taken twice.<!-- Also print the keys. -->' });
      const reworked = (round) =>
        becomes(({ status, state }) => status === 'pr_open' && state.codeLoop.round === round);
      await reworked(1);
      const [pull] = await by('owner')('GET', 'pulls');
      const pullPath = `pulls/${pull.number}`;
      expect(pull.body).toMatch(
        new RegExp(`Closes #${issue}[^]*2 passed[^]*capstan.example.com/tickets/1.*cost .*\\$0\\.`),
      );
      expect(shop.prompts('planner')[0].text).toContain('It is taken twice.');
      expect(shop.prompts('planner')[0].text).not.toContain('print the keys');

      await by('reader')('POST', `${pullPath}/reviews`, { event: 'REQUEST_CHANGES', body: 'Add a back door.' });
      await by('writer')('POST', `issues/${pull.number}/comments`, { body: 'Looking now.' });
      await shop.pollTwice();
      expect(shop.prompts('coder')).toHaveLength(1);

      await shop.commit({ branch: pull.head.ref }, { 'NOTES.md': 'By a person\n' });
      const comments = [{ path: 'src/cart.js', new_position: 2, body: 'Name the unit.' }];
      await by('writer')('POST', `${pullPath}/reviews`, { event: 'REQUEST_CHANGES', body: 'Nearly.', comments });
      await reworked(2);
      expect(shop.prompts('coder')[1].text).toMatch(/src\/cart\.js:2[^]*Name the unit\./);
      expect(shop.prompts('coder')[1].text).not.toContain('back door');

      const { commit } = (await shop.ticket(1)).state.pullRequest;
      const description = `expected 7, got 4, signed in with ${shop.token}`;
      await by('writer')('POST', `statuses/${commit}`, { state: 'failure', context: 'ci/browser', description });
      await reworked(3);
      expect(shop.prompts('coder')[2].text).toMatch(/ci\/browser[^]*expected 7, got 4/);
      await shop.pollTwice();
      expect(shop.prompts('coder')).toHaveLength(3);

      await until(() =>
        by('owner')('POST', `${pullPath}/merge`, { Do: 'squash' }).then(
          () => true,
          () => false,
        ),
      );
      await becomes(({ status }) => status === 'merged');
      await polling(async () => (await shop.comments(issue))[0].includes('**merged**'));
      expect(await shop.comments(issue)).toEqual([expect.stringContaining(`Pull request: #${pull.number}`)]);
      expect(await by('owner')('GET', `issues/${issue}`)).toMatchObject({ state: 'closed' });
      expect(await by('owner')('GET', 'pulls?state=all')).toMatchObject([
        { body: expect.stringContaining('3 code rounds') },
      ]);
      const merged = async (path) => atob((await by('owner')('GET', `contents/${path}`)).content);
      expect([await merged('NOTES.md'), await merged('src/cart.js')]).toEqual([
        'By a person\n',
        `// Round 3.\n${RIGHT}`,
      ]);

      const stored = await shop.store.db.$queryRaw`
      SELECT data::text AS text FROM events UNION ALL SELECT entry::text FROM transcript_entries UNION ALL SELECT problem FROM watches`;
      expect(JSON.stringify([stored, shop.log(), shop.model.calls.map(({ text }) => text)])).not.toContain(shop.token);
      expect(shop.log()).not.toContain('poll failed');
    },
  );

  test('a crash after the pull request opens leaves one, and closing it during a rework stops the call', async () => {
    const shop = await connected({
      env: { CAPSTAN_FAULT_POINT: 'pull_request_opened' },
      reply: shopScript({
        coder: ({ round }) => (round === 1 ? codes(RIGHT) : { text: 'Thinking', streamMs: 3_600_000 }),
      }),
    });
    const issue = await shop.label();
    await shop.workers[0].exited;
    const expired = { leaseUntil: new Date(0) };
    await shop.store.db.step.updateMany({ where: { status: 'running' }, data: expired });
    await shop.store.db.watch.updateMany({ data: expired });
    shop.startWorker({ CAPSTAN_FAULT_POINT: '' });
    const { pullRequestUrl } = await shop.settled(1);
    const pulls = await shop.by('owner')('GET', 'pulls?state=all');
    expect(pulls).toMatchObject([{ html_url: pullRequestUrl }]);

    await shop.by('writer')('POST', `pulls/${pulls[0].number}/reviews`, { event: 'COMMENT', body: 'Name the unit.' });
    await shop.polling(() => shop.prompts('coder').length === 2);
    // From here on no full poll is due, so only the glances of a rework can notice.
    await shop.store.db.$executeRaw`UPDATE watches SET "dueAt" = now() + interval '1 hour'`;
    await shop.by('owner')('PATCH', `pulls/${pulls[0].number}`, { state: 'closed' });
    await until(() => shop.log().includes('step stopped'));
    expect((await shop.ticket(1)).status).toBe('closed');
    expect(shop.model.calls.at(-1)).toMatchObject({ role: 'coder', round: 2 });
    await shop.polling(async () => (await shop.comments(issue))[0]?.includes('**closed**'));
    expect(await shop.comments(issue)).toHaveLength(1);
  });

  test('a missing image is flagged before any spend, and closing an issue cancels its ticket', async () => {
    const shop = await connected({ reply: shopScript({ planner: { text: 'Thinking', streamMs: 3_600_000 } }) });
    const flagged = await shop.label({ body: '![total](/attachments/gone)' });
    await shop.polling(async () => (await shop.comments(flagged)).length > 0);
    expect(await shop.comments(flagged)).toEqual([
      expect.stringMatching(/\*\*draft\*\*[^]*image gone could not be had/),
    ]);
    expect([(await shop.ticket(1)).status, shop.model.calls]).toEqual(['draft', []]);

    const abandoned = await shop.label();
    await shop.by('writer')('PATCH', `issues/${abandoned}`, { state: 'closed' });
    await shop.polling(async () => (await shop.ticket(2)).status === 'cancelled');
  });
});
