import { imageMeta } from 'image-meta';

/** Anthropic refuses a request with a longer side, such as a screenshot of a long page has. */
const LONGEST_SIDE_PIXELS = 8000;

const MEDIA_TYPES: Record<string, string> = {
  png: 'image/png',
  gif: 'image/gif',
  jpg: 'image/jpeg',
  webp: 'image/webp',
};
const UNUSABLE = { fault: 'is not a PNG, JPEG, GIF or WebP image, or is damaged' };

/**
 * Whether a model can be shown this image. A file's name often lies about its format, and a model's API refuses an
 * image that is not what it claims. A `fault` follows the file's name, or "it".
 */
export function inspectImage(file: Buffer): { mediaType: string } | { fault: string } {
  try {
    const { type = '', width, height } = imageMeta(file);
    const mediaType = MEDIA_TYPES[type];
    if (!mediaType) return UNUSABLE;
    if (Math.max(width, height) <= LONGEST_SIDE_PIXELS) return { mediaType };
    return { fault: `is ${width} by ${height} pixels, and a side can be at most ${LONGEST_SIDE_PIXELS}` };
  } catch {
    return UNUSABLE;
  }
}
