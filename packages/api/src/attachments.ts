import type { NewAttachment } from '@capstan/store';
import type { z } from 'zod';
import type { ticketFields } from './contract/ticket-input.ts';
import { ApiError } from './errors.ts';

type Fields = Partial<z.output<typeof ticketFields>>;

/** A file's name often lies about its format, and a model's API refuses an image that is not what it claims. */
const SIGNATURES = {
  'image/png': /^89504e470d0a1a0a/,
  'image/jpeg': /^ffd8ff/,
  'image/gif': /^47494638/,
  'image/webp': /^52494646.{8}57454250/,
};

export function attachmentsOf({ images = [], hiddenTests = [] }: Fields): NewAttachment[] {
  const tests = hiddenTests.map(({ path, content }): NewAttachment => {
    return { kind: 'hidden_test', name: path, mediaType: 'text/plain', content: Buffer.from(content) };
  });
  return [...images.map(({ name, base64 }) => image(name, Buffer.from(base64, 'base64'))), ...tests];
}

function image(name: string, content: Buffer): NewAttachment {
  const head = content.toString('hex', 0, 12);
  const [mediaType] = Object.entries(SIGNATURES).find(([, signature]) => signature.test(head)) ?? [];
  if (!mediaType) throw new ApiError(400, `${name} is not a PNG, JPEG, GIF or WebP image. Save it as one of those.`);
  return { kind: 'image', name, mediaType, content };
}
