import { expect, test } from 'vitest';
import { inspectImage } from './image.ts';

const inspect = (hex: string) => inspectImage(Buffer.from(hex.replaceAll(' ', ''), 'hex'));
const WEBP = '52494646 00000000 57454250';

test.each([
  ['PNG', '89504e470d0a1a0a 0000000d 49484452 000005a0 00001f41'],
  ['GIF', '474946383961 a005 411f'],
  ['JPEG with a thumbnail', 'ffd8 ffe1 000b ffc0 0011 08 0010 0010 ff ffc2 0011 08 1f41 05a0'],
  ['lossy WebP', `${WEBP} 56503820 00000000 000000 9d012a a005 411f`],
  ['lossless WebP', `${WEBP} 5650384c 00000000 2f 9f05d007 0000000000`],
  ['extended WebP', `${WEBP} 56503858 00000000 00000000 9f0500 401f00`],
])('a %s that is a pixel too tall is refused', (_, hex) => {
  expect(inspect(hex)).toEqual({ fault: expect.stringContaining('1440 by 8001') });
});

test('an image at the limit is taken, and one that is cut short is not', () => {
  expect(inspect('474946383961 401f 401f')).toEqual({ mediaType: 'image/gif' });
  expect(inspect('ffd8 ffe1 0100 00')).toEqual({ fault: 'is not a PNG, JPEG, GIF or WebP image, or is damaged' });
});
