import { SHORTEST_SECRET } from '@capstan/core/secret';

const SHORTEST_LINE = 20;
export const MASK = '[redacted]';

export const redactForms = (text: string, forms: string[]): string =>
  forms.reduce((rest, form) => rest.replaceAll(form, MASK), text);

/** The ways in which tools write a secret down: plain, in a URL, in JSON, and inside a Basic login. Longest first. */
export function formsOf(secrets: string[]): string[] {
  const forms = secrets
    .map((secret) => secret.trim().toWellFormed())
    .filter((secret) => secret.length >= SHORTEST_SECRET)
    .flatMap((secret) => [
      secret,
      ...secret.split(/\r?\n/).filter((line) => line.length >= SHORTEST_LINE && !line.startsWith('-----')),
      encodeURIComponent(secret),
      JSON.stringify(secret).slice(1, -1),
      ...inBase64(Buffer.from(secret)),
    ]);
  return [...new Set(forms)].filter((form) => form.length >= SHORTEST_SECRET).toSorted((a, b) => b.length - a.length);
}

/** Alone, and then the characters that do not depend on what comes before or after, at each of three alignments. */
function inBase64(bytes: Buffer): string[] {
  const cores = [0, 1, 2].map((skipped) => {
    const whole = Math.floor((bytes.length - skipped) / 3) * 3;
    return bytes.toString('base64', skipped, skipped + whole);
  });
  return [bytes.toString('base64').replace(/=+$/, ''), ...cores];
}
