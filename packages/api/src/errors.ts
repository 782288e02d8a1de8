import type { z } from 'zod';
import type { errorSchema } from './contract/fields.ts';

type Fields = z.infer<typeof errorSchema>['error']['fields'];

/** Thrown by a handler to refuse a request, and by the client when it is refused. Status 0 is no answer at all. */
export class ApiError extends Error {
  readonly status: number;
  readonly fields: Fields;

  constructor(status: number, message: string, fields?: Fields) {
    super(message);
    this.status = status;
    this.fields = fields;
  }
}

/** As in `found(await readTicket(store, id), `ticket ${id}`)`. */
export function found<T>(value: T | null | undefined, what: string): T {
  if (value === null || value === undefined) throw new ApiError(404, `There is no ${what}.`);
  return value;
}
