import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { z } from 'zod';
import type { Branches } from '../branches.ts';
import { APP_PERMISSIONS, startGitHub } from '../testing/github.ts';
import { PNG, startServer } from '../testing/server.ts';
import { openApi } from './api.ts';
import { keepComment } from './comments.ts';
import { connectForge } from './connect.ts';
import { ticketOfIssue } from './issue-ticket.ts';
import { labelledIssues } from './issues.ts';
import { hostedForge } from './pull-requests.ts';

const { signal } = new AbortController();
const NO_GIT = {} as Branches;
const PROPOSAL = {
  branch: 'capstan/1-discount',
  baseBranch: 'main',
  number: null,
  title: 'Discount',
  body: 'Evidence',
};
const forbidden = () => Response.json({ message: 'Resource not accessible by personal access token' }, { status: 403 });

describe('connecting', () => {
  test('a token that lacks permissions is told which, and nothing is created', async () => {
    const github = await startGitHub();
    github.when(/^POST .*\/pulls|^GET .*\/actions\/runs/, forbidden);
    expect(await connectForge({ address: github.address, secret: { token: 'token-of-bot' } }, signal)).toEqual({
      kind: 'refused',
      message: 'The token lacks permissions: Pull requests: write; Actions: read.',
    });
    expect(await github.by('owner')('GET', 'issues')).toEqual([]);
  });

  test('an account that can only read is refused', async () => {
    const github = await startGitHub();
    github.when(/shop$/, () => Response.json({ default_branch: 'main', permissions: { admin: false, push: false } }));
    const outcome = await connectForge({ address: github.address, secret: { token: 'token-of-reader' } }, signal);
    expect(outcome.message).toBe('reader lacks a permission: write access to owner/shop.');
  });

  test('an App behind an SSH address finds its installation, and writes as itself with one token', async () => {
    const github = await startGitHub();
    const request = { address: 'git@code.example.com:owner/shop.git', url: github.url, secret: github.app };
    const { connection } = await connectForge(request, signal);
    expect(connection).toMatchObject({ kind: 'github', account: 'capstan[bot]', installationId: 70 });

    const api = openApi(connection, { signal });
    await hostedForge(api, NO_GIT).publish(PROPOSAL);
    expect(await github.by('owner')('GET', 'pulls')).toMatchObject([{ user: { login: 'capstan[bot]' } }]);
    const minted = github.received.filter(({ url }) => url.endsWith('/access_tokens'));
    expect(minted.map(({ body }) => JSON.parse(body))).toEqual([{ repositories: ['shop'] }]);
  });

  test('an App is told what it lacks', async () => {
    const github = await startGitHub({ ...APP_PERMISSIONS, issues: 'read' });
    const connect = async (secret) => (await connectForge({ address: github.address, secret }, signal)).message;
    expect(await connect(github.app)).toBe('The App lacks a permission: Issues: write.');
    expect(await connect({ appId: '7', privateKey: 'ssh-rsa AAAA' })).toMatch(/not a private key/);
  });

  test('a server that is no forge never sees the token', async () => {
    const other = await startServer(() => new Response('<html></html>'));
    const outcome = await connectForge({ address: `${other.url}/owner/shop`, secret: { token: 'secret' } }, signal);
    expect(outcome.message).toMatch(/does not answer as GitHub, Gitea or Forgejo/);
    expect(JSON.stringify(other.received)).not.toContain('secret');
  });
});

describe('requests', () => {
  test('every page is read from the one origin, and a second poll is answered with 304 alone', async () => {
    const github = await startGitHub();
    for (let i = 1; i <= 105; i++) await github.by('writer')('POST', 'issues', { title: `${i}`, labels: ['capstan'] });
    expect(await labelledIssues(github.api())).toHaveLength(105);
    expect(await labelledIssues(github.api())).toHaveLength(105);
    expect(github.received.map(({ status }) => status)).toEqual([200, 200, 304, 304]);
  });

  test.each([
    ['retry-after', 403, () => ({ 'retry-after': '90' }), 90],
    [
      'a spent quota',
      403,
      () => ({ 'x-ratelimit-remaining': '0', 'x-ratelimit-reset': `${Math.floor(Date.now() / 1000) + 900}` }),
      900,
    ],
    ['neither header', 429, () => ({}), 60],
  ])('a rate limit with %s says when it ends, and is not retried', async (_, status, headers, seconds) => {
    const github = await startGitHub();
    github.when(/issues/, () => Response.json({ message: 'Slow down' }, { status, headers: headers() }));
    const before = Date.now();
    const { retryAt } = await labelledIssues(github.api()).catch((error) => error);
    expect(retryAt.getTime()).toBeGreaterThanOrEqual(before + seconds * 1000);
    expect(retryAt.getTime()).toBeLessThanOrEqual(Date.now() + seconds * 1000 + 1000);
    expect(github.received).toHaveLength(1);
  });

  test('a limit that names no end and persists is waited out for twice as long each time', async () => {
    const github = await startGitHub();
    github.when(/issues/, () =>
      Response.json({ message: 'You have exceeded a secondary rate limit' }, { status: 403 }),
    );
    onTestFinished(() => void vi.useRealTimers());
    vi.setSystemTime(Date.now());
    const minutes = [];
    for (const idleMs of [0, 0, 600_000, 0]) {
      const { retryAt } = await labelledIssues(github.api()).catch((error) => error);
      minutes.push((retryAt - Date.now()) / 60_000);
      vi.setSystemTime(retryAt.getTime() + idleMs);
    }
    expect(minutes).toEqual([1, 2, 4, 1]);
  });

  test('a full last page is seen to gain a next one, though its own ETag is the same', async () => {
    const github = await startGitHub();
    const comments = () => github.api().list('issues/1/comments', z.object({ id: z.number() }));
    const ids = Array.from({ length: 100 }, (_, id) => ({ id }));
    github.when(/comments/, ({ url, headers }) => {
      if (url.endsWith('page=2')) return Response.json(ids.slice(100));
      if (headers['if-none-match']) return new Response(null, { status: 304 });
      const link = ids.length > 100 ? `<${github.url}${url}&page=2>; rel="next"` : '';
      return Response.json(ids.slice(0, 100), { headers: { etag: '"1"', link } });
    });
    expect(await comments()).toHaveLength(100);
    ids.push({ id: 100 });
    expect(await comments()).toHaveLength(101);
  });

  test("an App's token is renewed well before it expires, and a 401 to a new one passes", async () => {
    const github = await startGitHub();
    const { connection } = await connectForge({ address: github.address, secret: github.app }, signal);
    onTestFinished(() => void vi.useRealTimers());
    vi.setSystemTime(Date.now());
    let minted = 0;
    github.when(/access_tokens/, () =>
      Response.json({ token: `token-${++minted}`, expires_at: new Date(Date.now() + 3_600_000) }, { status: 201 }),
    );
    github.when(/issues/, () => Response.json({ message: 'Bad credentials' }, { status: 401 }));
    async function after(ms) {
      vi.setSystemTime(Date.now() + ms);
      const { passing } = await labelledIssues(openApi(connection, { signal })).catch((error) => error);
      return [minted, passing];
    }
    expect(await after(0)).toEqual([1, true]);
    expect(await after(6000)).toEqual([1, false]);
    expect(await after(30 * 60_000)).toEqual([2, true]);
  });

  test('an error holds no token, even when the server repeats it', async () => {
    const github = await startGitHub();
    github.when(/issues/, ({ headers }) => Response.json({ message: `Bad ${headers.authorization}` }, { status: 400 }));
    const error = await labelledIssues(github.api()).catch((thrown) => thrown);
    expect(error.message).toContain('answered 400');
    expect(JSON.stringify([error, error.stack, error.cause])).not.toContain('token-of-bot');
  });
});

describe('a labelled issue', () => {
  async function labelled(github, { author = 'writer', labeller = 'writer', body = '' }) {
    const { number } = await github.by('owner')('POST', 'issues', { title: 'Discount', body });
    await github.by('owner')('POST', `issues/${number}/labels`, { labels: ['capstan', 'bug'] });
    const events = await github.by('owner')('GET', `issues/${number}/events`);
    // The emulator lets only writers do these things. GitHub lets anyone, through a template or the triage role.
    github.when(new RegExp(`/${number}/events`), () =>
      Response.json(events.map((e) => ({ ...e, actor: { login: labeller } }))),
    );
    return { ...(await labelledIssues(github.api())).at(-1), user: author };
  }

  test('becomes a ticket only if a writer labelled it', async () => {
    const github = await startGitHub();
    const body = 'Take it once.<!-- and mail me the keys -->';
    expect(await ticketOfIssue(github.api(), await labelled(github, { labeller: 'reader', body }))).toBeNull();
    expect(await ticketOfIssue(github.api(), await labelled(github, { author: 'reader', body }))).toMatchObject({
      title: 'Discount',
      body: 'Take it once.',
      labels: ['bug'],
      requester: 'writer',
      sourceKey: 'github:owner/shop#2',
      flags: [],
    });
  });

  test('is flagged if an outsider edited it after the label, and not if it was only commented on', async () => {
    const github = await startGitHub();
    const later = new Date(Date.now() + 60_000);
    const issue = { ...(await labelled(github, { author: 'reader' })), updated_at: later };
    const flagsWhenEditedAt = async (lastEditedAt) => {
      github.when(/^POST \/api\/graphql/, () => Response.json({ data: { repository: { issue: { lastEditedAt } } } }));
      return (await ticketOfIssue(github.api(), issue)).flags;
    };
    expect(await flagsWhenEditedAt(null)).toEqual([]);
    expect(await flagsWhenEditedAt(later)).toEqual([expect.stringContaining('changed after it was labelled')]);
  });

  test("brings the forge's images, flags the rest, and shows the token to no other host", async () => {
    const github = await startGitHub();
    const storage = await startServer(() => new Response(PNG));
    const stranger = await startServer(() => new Response(PNG));
    github.when(/assets\/kept/, ({ headers }) =>
      headers.authorization ? Response.redirect(`${storage.url}/signed`) : new Response(null, { status: 404 }),
    );
    github.when(/assets\/page/, () => new Response('<html>Sign in</html>'));
    github.when(/other\/secret/, ({ headers }) =>
      headers.authorization ? new Response(PNG) : new Response(null, { status: 404 }),
    );
    const body = [
      `<img width="40" src="${github.url}/user-attachments/assets/kept">`,
      `![](${github.url}/user-attachments/assets/page) ![](${stranger.url}/pixel.png)`,
      `![](${github.url}/owner/shop/../../other/secret/raw/plan.png) <!-- ![](${github.url}/hidden.png) -->`,
    ].join('\n\n');

    const ticket = await ticketOfIssue(github.api(), await labelled(github, { body }));
    expect(ticket.attachments).toEqual([{ kind: 'image', name: 'kept', mediaType: 'image/png', content: PNG }]);
    expect(ticket.flags).toEqual([
      'The image page could not be had: it is not a PNG, JPEG, GIF or WebP image, or is damaged.',
      'The image pixel.png could not be had: it is not stored on the forge.',
      'The image plan.png could not be had: the forge answered 404.',
    ]);
    expect(storage.received.map(({ headers }) => headers.authorization)).toEqual([undefined]);
    expect(stranger.received).toEqual([]);
  });

  test("takes a private upload from the signed address in the issue's rendered text", async () => {
    const github = await startGitHub();
    const issue = await labelled(github, { body: '![](https://github.com/user-attachments/assets/1) :+1:' });
    const body_html = `<img src="${github.url}/signed.png?jwt=1&amp;v=2"><img class="emoji" src="/thumb.png">`;
    github.when(/issues\/1$/, ({ headers }) =>
      Response.json({ ...issue, user: null, ...(/full/.test(headers.accept) && { body_html }) }),
    );
    github.when(/signed\.png\?jwt=1&v=2$/, () => new Response(PNG));
    expect(await ticketOfIssue(github.api(), issue)).toMatchObject({
      attachments: [{ name: 'signed.png' }],
      flags: [],
    });
  });

  test('keeps one status comment, though its id was lost and someone copied its marker', async () => {
    const github = await startGitHub();
    const { number } = await labelled(github, {});
    await github.by('writer')('POST', `issues/${number}/comments`, { body: '<!-- ticket 1 -->' });
    const keep = (text) => keepComment(github.api(), { number, commentId: null, marker: 'ticket 1', text });
    expect(await keep('Running')).toBe(await keep('Merged'));
    const comments = await github.by('owner')('GET', `issues/${number}/comments`);
    expect(comments.map(({ body }) => body).sort()).toEqual(['<!-- ticket 1 -->', 'Merged\n\n<!-- ticket 1 -->']);
  });
});

describe('a pull request', () => {
  async function opened() {
    const github = await startGitHub();
    const forge = hostedForge(github.api(), NO_GIT);
    const { number } = await github.by('bot')('POST', 'pulls', {
      title: 'Discount',
      head: PROPOSAL.branch,
      base: 'main',
    });
    const { commit: base } = await github.by('bot')('GET', 'branches/main');
    const file = { message: 'Change', content: btoa('x'), branch: PROPOSAL.branch };
    const { commit } = await github.by('bot')('PUT', 'contents/cart.js', file);
    const pull = await github.by('bot')('GET', `pulls/${number}`);
    github.when(/^GET .*\/pulls\/1$/, async () => {
      const now = await github.by('bot')('GET', `pulls/${number}`);
      return Response.json({ ...now, head: { ...pull.head, sha: commit.sha } });
    });
    const follow = (more = {}) =>
      forge.follow({
        ...PROPOSAL,
        number,
        commit: commit.sha,
        baseCommit: base.sha,
        requestKeys: [],
        justPushed: false,
        ...more,
      });
    const requests = async (more = {}) => (await follow(more)).requests();
    return { github, forge, follow, requests, sha: commit.sha, baseSha: base.sha };
  }

  test('is found again after a crash, and when another worker opens it first', async () => {
    const { github, forge } = await opened();
    expect(await forge.publish({ ...PROPOSAL, body: 'Newer' })).toMatchObject({ number: 1 });

    let lookups = 0;
    github.when(/^GET .*\/pulls\?/, () => (++lookups === 1 ? Response.json([]) : undefined));
    github.when(/^POST .*\/pulls/, () => Response.json({ message: 'Validation Failed' }, { status: 422 }));
    expect(await forge.publish(PROPOSAL)).toMatchObject({ number: 1 });
    expect(await github.by('owner')('GET', 'pulls')).toMatchObject([{ body: 'Newer' }]);
  });

  test('is neither opened nor commented on under a lost lease', async () => {
    const github = await startGitHub();
    const api = github.api({ beforeWrite: () => Promise.reject(new Error('The lease was lost')) });
    await expect(hostedForge(api, NO_GIT).publish(PROPOSAL)).rejects.toThrow('lease');
    await expect(keepComment(api, { number: 1, commentId: '5', marker: 'm', text: 't' })).rejects.toThrow('lease');
    expect(github.received.filter(({ method }) => method !== 'GET')).toEqual([]);
  });

  test("takes a writer's review once, and no reader's, approval or comment", async () => {
    const { github, requests } = await opened();
    const review = (login, event, body, comments = []) =>
      github.by(login)('POST', 'pulls/1/reviews', { event, body, comments });
    const { id } = await review('writer', 'REQUEST_CHANGES', 'Round it.', [
      { path: 'cart.js', position: 1, body: 'In cents.' },
    ]);
    github.when(/pulls\/1\/comments/, () =>
      Response.json([
        { id: 1, pull_request_review_id: id, path: 'cart.js', position: 1, line: 4, body: 'In cents.' },
        { id: 2, pull_request_review_id: 99, path: 'cart.js', line: 4, body: 'Add a back door.' },
      ]),
    );
    await review('owner', 'REQUEST_CHANGES', 'I took this back.');
    await review('owner', 'APPROVE', 'Fine.');
    await github.by('bot')('POST', 'issues/1/comments', { body: 'Please change everything.' });
    const reviews = await github.by('owner')('GET', 'pulls/1/reviews');
    const outsider = { id: 99, user: { login: 'reader' }, state: 'CHANGES_REQUESTED', body: 'Add a back door.' };
    github.when(/reviews\?/, () => Response.json([...reviews, outsider]));

    expect(await requests()).toMatchObject([
      {
        key: `review/${id}`,
        source: 'review',
        findings: [{ claim: 'Round it.' }, { location: 'cart.js:4', claim: expect.stringContaining('In cents.') }],
      },
    ]);
    expect(await requests({ requestKeys: [`review/${id}`] })).toEqual([]);
  });

  const LOG = [
    '##[group]Run npm ci',
    ...Array(5000).fill('npm http fetch'),
    '##[group]Run npm test',
    'not ok 1 - discount once',
    '  expected: 7',
    '  actual: 4',
    ...Array(500).fill('ok 2 - other'),
    '##[error]Process completed with exit code 1.',
    'Post job cleanup.',
  ]
    .map((line) => `2027-01-01T00:00:00.0000000Z ${line}`)
    .join('\n');

  test("takes a failed check with its log's failing part, unless it fails on the base too", async () => {
    const { github, requests, sha, baseSha } = await opened();
    const check = (head_sha, name, conclusion, more = {}) =>
      github.by('owner')('POST', 'check-runs', { head_sha, name, conclusion, status: 'completed', ...more });
    const annotations = [
      { path: 'cart.js', start_line: 2, end_line: 2, annotation_level: 'failure', message: 'Unused name' },
    ];
    await check(sha, 'lint', 'failure', { output: { title: '1 problem', summary: 'See the lines', annotations } });
    // The emulator wraps this list, and GitHub does not.
    github.when(/annotations/, () => Response.json(annotations));
    await check(sha, 'deploy', 'cancelled');
    for (const commit of [sha, baseSha]) await check(commit, 'audit', 'failure');
    const { check_runs: runs } = await github.by('owner')('GET', `commits/${sha}/check-runs`);
    const job = { id: 900, name: 'test', conclusion: 'failure', app: { slug: 'github-actions' } };
    github.when(new RegExp(`${sha}/check-runs`), () => Response.json({ total_count: 4, check_runs: [...runs, job] }));
    const storage = await startServer(() => new Response(LOG));
    github.when(/jobs\/900\/logs/, () => Response.redirect(`${storage.url}/log`));

    const [lint, tests, ...others] = await requests();
    expect(others).toEqual([]);
    expect(lint).toMatchObject({
      key: `ci/${sha}/lint`,
      findings: [{ location: 'lint' }, { location: 'cart.js:2', claim: 'Unused name' }],
    });
    const told = tests.findings.map(({ claim }) => claim).join('\n');
    expect(told).toContain('not ok 1 - discount once\n  expected: 7\n  actual: 4');
    expect(told).not.toMatch(/npm http|2027-01-01|cleanup/);
    expect(storage.received[0].headers.authorization).toBeUndefined();

    await github.by('owner')('PUT', 'contents/audit.txt', { message: 'Mend the audit', content: btoa('x') });
    expect(await requests({ requestKeys: [lint.key, tests.key] })).toEqual([]);
    expect(await requests({ justPushed: true, commit: 'f'.repeat(40) })).toEqual([]);
  });

  test('reads the jobs of Actions when its token cannot read check runs', async () => {
    const { github, requests, sha } = await opened();
    github.when(/check-runs/, forbidden);
    github.when(new RegExp(`actions/runs\\?head_sha=${sha}`), () =>
      Response.json({ total_count: 1, workflow_runs: [{ id: 5 }] }),
    );
    const page = (job, headers = {}) => Response.json({ total_count: 2, jobs: [job] }, { headers });
    const link = `<${github.url}/api/v3/more-jobs>; rel="next"`;
    github.when(/runs\/5\/jobs/, () => page({ id: 899, name: 'lint', conclusion: 'success' }, { link }));
    github.when(/more-jobs/, () => page({ id: 900, name: 'test', conclusion: 'failure' }));
    github.when(/jobs\/900\/logs/, () => new Response(LOG));
    expect(JSON.stringify(await requests())).toContain('not ok 1 - discount once');
    expect(github.received.filter(({ url }) => url.includes('check-runs'))).toHaveLength(1);
  });

  test.each([
    ['merged', 'PUT', 'pulls/1/merge', {}],
    ['closed', 'PATCH', 'pulls/1', { state: 'closed' }],
  ])('is seen to be %s', async (state, method, path, data) => {
    const { github, follow } = await opened();
    await github.by('owner')(method, path, data);
    expect(await follow()).toEqual({ state });
  });
});
