import { ApiError } from './errors.ts';

export const REQUEST_BYTES = 2 ** 20;

export class TooManyRequests extends ApiError {
  readonly waitSeconds: number;

  constructor(rule: string, waitSeconds: number) {
    super(429, `The limit is ${rule}. Try again in ${waitSeconds} s.`);
    this.waitSeconds = waitSeconds;
  }
}

/** Counts within fixed windows, in this process. */
export function rateLimit(most: number, minutes: number, rule: string) {
  const windows = new Map<string, { used: number; endsAt: number }>();
  return {
    take(key: string, now = Date.now()): void {
      // Windows are of one length and kept in the order that they began, so those that have ended come first.
      for (const [old, { endsAt }] of windows) {
        if (endsAt > now) break;
        windows.delete(old);
      }
      const window = windows.get(key) ?? { used: 0, endsAt: now + minutes * 60_000 };
      windows.set(key, window);
      if (++window.used > most) throw new TooManyRequests(rule, Math.ceil((window.endsAt - now) / 1000));
    },
    forget: (key: string) => void windows.delete(key),
  };
}

export const createLimits = () => ({
  requests: rateLimit(12_000, 1, '12,000 requests a minute for each person'),
  passwords: rateLimit(10, 15, '10 wrong passwords in 15 minutes for each address'),
  // Checking a password is slow by design, so strangers must not be able to ask for it without end.
  signIns: rateLimit(120, 1, '120 sign-in attempts a minute in all'),
});

export type Limits = ReturnType<typeof createLimits>;
