import { generateKeyPairSync } from 'node:crypto';
import { expect, test } from 'vitest';
import { redactor } from './redactor.ts';

test('a known value is masked however it is spelt', () => {
  const secret = 'p@ss "word"/1';
  const spellings = [
    secret,
    encodeURIComponent(secret),
    JSON.stringify(secret).slice(1, -1),
    btoa(secret).replace(/=+$/, ''),
  ];
  expect(spellings.map(redactor([secret, '', 'ask']))).toEqual(spellings.map(() => '[redacted]'));
});

test.each([
  [`key=sk-ant-${'a1'.repeat(20)};`, 'key=[redacted];'],
  [`AKIA${'Q7'.repeat(8)}`, '[redacted]'],
  ['https://bot:hunter22@git.corp/x.git', 'https://bot:[redacted]@git.corp/x.git'],
  [`Authorization: Bearer ${'x'.repeat(30)}`, 'Authorization: Bearer [redacted]'],
])('a credential is masked by its shape: %#', (text, masked) => {
  expect(redactor([])(text)).toBe(masked);
});

test('a private key is masked whole, cut short or inside JSON', () => {
  const key = generateKeyPairSync('ec', { namedCurve: 'P-256' })
    .privateKey.export({ type: 'pkcs8', format: 'pem' })
    .toString();
  for (const text of [key, key.slice(0, 170), JSON.stringify({ key })])
    expect(redactor([])(text)).not.toMatch(/[\w+/]{12}/);
});

test("a line of a key's body is masked without its header, and a hash is not", () => {
  const line = 'MIIEvQx7'.repeat(8);
  for (const prefix of ['', 'key.pem:3:', '12\t', '-'])
    expect(redactor([])(`${prefix}${line}\n`)).toBe(`${prefix}[redacted]\n`);
  expect(redactor([])('aF09'.repeat(16))).toBe('aF09'.repeat(16));
});

test('code that only talks about credentials is left as it is', () => {
  const code = [
    'const password = process.env.PASSWORD;',
    'const url = `https://${user}:${password}@${host}`;',
    'postgres://app:app@localhost/app',
    "if (pem.startsWith('-----BEGIN PRIVATE KEY-----')) return true;",
    `task-${'a'.repeat(40)}`,
  ].join('\n');
  expect(redactor(['ask'])(code)).toBe(code);
});
