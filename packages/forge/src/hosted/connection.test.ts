import { expect, test } from 'vitest';
import { apiUrlOf, placeOf } from './connection.ts';

test.each([
  ['https://github.com/acme/shop', 'https://github.com'],
  ['https://github.com/acme/shop.git/', 'https://github.com'],
  ['git@github.com:acme/shop.git', 'https://github.com'],
  ['ssh://git@ssh.github.com:443/acme/shop.git', 'https://github.com'],
  ['ssh://git@Code.Example.com:2222/acme/shop.git', 'https://code.example.com'],
  ['http://code.example.com:3000/git/acme/shop.git', 'http://code.example.com:3000/git'],
])('%s is on %s', (address, url) => expect(placeOf(address)).toEqual({ url, owner: 'acme', name: 'shop' }));

test.each(['/home/acme/shop', 'file:///acme/shop', 'C:/acme/shop', 'git@example.com:shop.git'])(
  '%s names no forge',
  (address) => expect(placeOf(address)).toBeNull(),
);

test.each([
  ['https://github.com', 'https://api.github.com'],
  ['https://acme.ghe.com', 'https://api.acme.ghe.com'],
  ['https://github.com.example.com', 'https://github.com.example.com/api/v3'],
])('the API of GitHub at %s is %s', (url, api) => expect(apiUrlOf({ kind: 'github', url })).toBe(api));
