const DISK_FULL = /ENOSPC|EDQUOT|No space left on device|Disk quota exceeded/;

/** An error as a sentence for people, with a remedy where the system's own words give none. */
export function explain(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  // Node reports a failure to reach each of a host's addresses as one error with no message.
  const message = error instanceof AggregateError && !error.message ? explain(error.errors[0]) : error.message;
  if (!DISK_FULL.test(message) || message.startsWith('The disk is full')) return message;
  return `The disk is full. Free some space and try again; nothing that was saved is lost.\n${message}`;
}
