import { laneSchema, usdSchema } from '@capstan/core';
import { TICKET_LIMITS } from '@capstan/core/ticket/limits';
import { z } from 'zod';

export { TICKET_LIMITS };

export const IMAGE_TYPES = ['image/png', 'image/jpeg', 'image/gif', 'image/webp'] as const;

const image = z.strictObject({
  name: z.string().trim().min(1).max(200),
  mediaType: z
    .enum(IMAGE_TYPES, 'An image must be PNG, JPEG, GIF or WebP')
    .optional()
    .describe('The content itself decides'),
  base64: z
    .base64()
    .max((TICKET_LIMITS.imageBytes / 3) * 4, 'An image can be at most 3.75 MB. Crop it or scale it down'),
});

const staysInside = (path: string) => path.split('/').every((part) => !/^(\.{0,2}|\.git)$/i.test(part));

const hiddenTest = z
  .strictObject({
    path: z
      .string()
      .trim()
      .max(500)
      .overwrite((path) => path.replaceAll('\\', '/').replace(/^\.\//, ''))
      .refine(staysInside, 'Expected a path inside the repository, such as test/limits.test.js'),
    content: z.string().describe('At most 2 million characters'),
  })
  .superRefine(({ path, content }, faults) => {
    if (!content) faults.addIssue(`${path} is empty`);
    if (content.length > TICKET_LIMITS.hiddenTestCharacters) {
      faults.addIssue(`${path} has over 2 million characters. Attach only the tests that matter`);
    }
  });

/** What git allows in a branch's name, less a leading dash. */
const FAULTY_BRANCH = /^[-/.]|[/.]$|\.lock(\/|$)|\.\.|\/[/.]|@\{|^@$|[\s~^:?*[\\\p{Cc}]/u;

export const prioritySchema = z.number().int().min(0).max(3).describe('0 is urgent and 3 is low');

export const ticketFields = z.strictObject({
  title: z
    .string('Give the ticket a title that says what to do')
    .overwrite((title) => title.replace(/\s+/g, ' ').trim())
    .min(1, 'Give the ticket a title that says what to do')
    .max(TICKET_LIMITS.titleCharacters, 'A title can have at most 300 characters. Put the rest in the body'),
  body: z
    .string()
    .max(
      TICKET_LIMITS.bodyCharacters,
      'A body can have at most 64,000 characters, since every turn pays to read it. Shorten it or split the ticket',
    ),
  labels: z
    .array(z.string().trim().min(1).max(TICKET_LIMITS.labelCharacters))
    .max(TICKET_LIMITS.labels)
    .overwrite((labels) => [...new Set(labels)]),
  priority: prioritySchema,
  budgetUsd: usdSchema.nullable().describe("Null for the repository's"),
  lane: laneSchema.nullable().describe("Null for the repository's"),
  baseBranch: z
    .string()
    .trim()
    .min(1)
    .max(250)
    .refine((name) => !FAULTY_BRANCH.test(name), 'That is not a valid name for a git branch')
    .nullable()
    .describe('Null for the default branch'),
  images: z.array(image).max(TICKET_LIMITS.images),
  hiddenTests: z.array(hiddenTest).max(TICKET_LIMITS.hiddenTests),
});
