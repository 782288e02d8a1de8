import { createHash, randomBytes } from 'node:crypto';

/** Only this is stored. A token is too random to guess, so a fast hash is enough. */
export const hashOf = (token: string): string => createHash('sha256').update(token).digest('hex');

export function randomToken(prefix = ''): { token: string; tokenHash: string } {
  const token = prefix + randomBytes(32).toString('hex');
  return { token, tokenHash: hashOf(token) };
}

export const hoursFromNow = (hours: number): Date => new Date(Date.now() + hours * 3_600_000);
