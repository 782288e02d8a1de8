import { expect, test } from 'vitest';
import { partEnvironment } from './environment.ts';

test('a part gets what it needs and nothing else', () => {
  const needed = {
    PATH: '/bin',
    https_proxy: 'p',
    SSH_AUTH_SOCK: 's',
    ANTHROPIC_API_KEY: 'k',
    CAPSTAN_SANDBOX: 'none',
  };
  const others = { AWS_SECRET_ACCESS_KEY: 'x', ANTHROPIC_AUTH_TOKEN: 'x', NODE_OPTIONS: 'x', CAPSTAN_TOKEN: 'x' };
  expect(partEnvironment({ ...needed, ...others, OPENAI_API_KEY: '' })).toEqual(needed);
});
