import type { Redact } from '../turn/scrub.ts';
import { linesOf, pageOf } from './page.ts';
import { refused, shown, type ToolResult } from './tool.ts';

/** `read` on this prefix and a changed file's path pages through that file's diff. */
export const DIFF_PREFIX = 'diff:';

export interface ReadableDiff {
  path: string;
  patch: string;
  /** False when `patch` is less than the whole change to the file, as for a binary one. */
  complete: boolean;
  inPrompt: boolean;
}

/** Serves each changed file's diff, and remembers how much of it the model has been shown. */
export class DiffPages {
  readonly #diffs: ReadableDiff[];
  readonly #unreadLines = new Map<string, Set<number>>();

  constructor(diffs: ReadableDiff[]) {
    this.#diffs = diffs;
  }

  read(path: string, redact: Redact, offset?: number, limit?: number): ToolResult {
    const diff = this.#diffs.find((changed) => changed.path === path);
    if (!diff) return refused(`${path} is not among the changed files in your prompt.`);
    const lines = linesOf(redact(diff.patch));
    const { text, first, last } = pageOf(lines, offset, limit);
    const unread = this.#unreadLines.get(path) ?? new Set(lines.map((_, index) => index + 1));
    for (let line = first; line <= last; line++) unread.delete(line);
    this.#unreadLines.set(path, unread);
    return shown(text);
  }

  unseen(): string[] {
    const seen = ({ path, complete, inPrompt }: ReadableDiff) =>
      complete && (inPrompt || this.#unreadLines.get(path)?.size === 0);
    return this.#diffs.filter((diff) => !seen(diff)).map(({ path }) => path);
  }
}
