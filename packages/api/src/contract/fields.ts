import { z } from 'zod';

const LARGEST_ID = 2 ** 31 - 1;
const NOT_AN_ID = 'Expected an id such as 12';

/** In a request: text on the wire, a number in the handler. */
export const id = z
  .string(NOT_AN_ID)
  .refine((text) => /^\d{1,10}$/.test(text) && Number(text) <= LARGEST_ID, NOT_AN_ID)
  .transform(Number);

export const byId = z.object({ id });

export const timestamp = z.iso.datetime();

export const done = z.object({ ok: z.literal(true) });

/** A whole number in a path or a query. */
export const whole = (least: number, most: number) => z.coerce.number<number>().int().min(least).max(most);

/** `true` or `false` in a query. */
export const flag = z.union([z.boolean(), z.stringbool()]);

/** A query parameter that may be repeated. */
export const oneOrMore = <T extends z.ZodType>(item: T) =>
  z.union([z.array(item).max(50), item.transform((one) => [one])]);

/** `cursor` is the `next` of the page before. */
export const pageQuery = z.object({ cursor: id.optional(), limit: whole(1, 500).default(50) });

export const page = <T extends z.ZodType>(item: T) => z.object({ items: z.array(item), next: z.string().nullable() });

export const errorSchema = z.object({
  error: z.object({
    /** The cause and the remedy, fit to show to a person. */
    message: z.string(),
    /** For invalid input: what is wrong with each field. */
    fields: z.array(z.object({ path: z.string(), message: z.string() })).optional(),
  }),
});

/** The result of one action on many things. Those that failed leave the rest done. */
export const bulkResult = z.object({
  done: z.array(z.string()),
  failed: z.array(z.object({ id: z.string(), status: z.number(), message: z.string() })),
});
export type BulkResult = z.infer<typeof bulkResult>;
