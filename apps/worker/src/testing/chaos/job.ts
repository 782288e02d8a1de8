import { byRole, plan, read, submit, write } from '@capstan/demo';

const tapTest = (name, condition) =>
  `echo 1..1\nif ${condition}; then echo "ok 1 - ${name}"; else echo "not ok 1 - ${name}"; exit 1; fi\n`;

/** Its tests are shell scripts, so that a run's time goes to Capstan and not to a test runner. */
export const PROJECT = {
  'capstan.yml': 'test: sh tests/greeting.sh\n',
  'greet.sh': 'echo hello\n',
  'tests/greeting.sh': tapTest('greets', 'sh greet.sh | grep -q hello'),
};

export const stampIn = (text, role) => new RegExp(`${role}-reply-(\\d+)`).exec(text)?.[1];

/** Each author stamps its work with the number of the reply, so that later prompts and the branch show which one was kept. */
export function unreliableModel(random) {
  let replies = 0;
  const stamp = (role) => `${role}-reply-${++replies}`;
  const check = tapTest('names the world', 'sh greet.sh | grep -q world');
  const script = byRole({
    planner: () => plan(['greet.sh'], { document: `Greet the world. ${stamp('planner')}` }),
    coder: ({ repliesSoFar }) =>
      repliesSoFar === 0
        ? { tools: [read('greet.sh')] }
        : submit({ summary: 'Greet the world.' }, write('greet.sh', `echo hello world # ${stamp('coder')}\n`)),
    checker: submit(
      { summary: 'The world.', tests: { files: ['tests/world.sh'], command: 'sh tests/world.sh' } },
      write('tests/world.sh', check),
    ),
  });
  const FAULTS = [{ status: 429, retryAfter: 1 }, { status: 529 }, { cut: true }, { cut: 'error' }];

  return async (call) => {
    const fault = random.chance(0.08) ? random.pick(FAULTS) : null;
    const reply = { ...(await script(call)), streamMs: random.below(300), outputTokens: 2000, ...fault };
    Object.assign(call, { at: Date.now(), fault, submitted: !fault && reply.tools.at(-1)[0] === 'submit' });
    return reply;
  };
}
