import { expect, test } from 'vitest';
import { parseAddress } from './repository-address.ts';

const TOKEN = 't'.repeat(30);

test.each([
  ['/srv/shop/', { address: '/srv/shop' }],
  ['/srv/a/../shop/.git', { address: '/srv/shop' }],
  ['file:///srv/my%20shop.git', { address: '/srv/my shop.git' }],
  ['git@example.com:team/shop.git', { address: 'git@example.com:team/shop.git' }],
  ['ssh://git@example.com:2222/shop', { address: 'ssh://git@example.com:2222/shop' }],
  ['HTTPS://Example.com/Shop/', { address: 'https://example.com/Shop' }],
  ['https://team@example.com/shop', { address: 'https://team@example.com/shop' }],
  ['https://bot:p%40ss@example.com/shop', { address: 'https://bot@example.com/shop', token: 'p@ss' }],
  [`https://${TOKEN}@example.com/shop`, { address: 'https://example.com/shop', token: TOKEN }],
  [`https://${TOKEN}:x-oauth-basic@example.com/shop`, { address: 'https://example.com/shop', token: TOKEN }],
  [`https://x-access-token:${TOKEN}@example.com/shop`, { address: 'https://example.com/shop', token: TOKEN }],
])('%s is understood', (given, parsed) => expect(parseAddress(given)).toEqual(parsed));

test.each([
  'shop',
  'example.com/team/shop',
  '--upload-pack=touch x',
  'ext::sh -c touch% x',
  'ssh://-oProxyCommand=x/shop',
  'example.com:-shop',
  '/srv/shop\n--bare',
  'bot:secret@example.com:shop',
  'ssh://git:secret@example.com/shop',
  'https://example.com/shop?token=secret',
  'https://bot:secret%@example.com/shop',
])('%j is refused, and not repeated', (given) => {
  expect(() => parseAddress(given)).toThrow(
    expect.objectContaining({ status: 400, message: expect.not.stringContaining('secret') }),
  );
});
