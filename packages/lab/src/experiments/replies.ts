/** The last code block that defines the function, or else the last of any, or else the whole reply. */
export function codeIn(reply: string, entryPoint: string): string {
  const blocks = [...reply.matchAll(/^```[^\n`]*\n(.*?)(?:^```|(?!.))/gms)].map(([, code = '']) => code);
  return blocks.findLast((code) => code.includes(`def ${entryPoint}`)) ?? blocks.at(-1) ?? reply;
}

const lastMatch = (reply: string, pattern: RegExp) => [...reply.matchAll(pattern)].at(-1)?.[1];

/** A percentage. */
export function confidenceIn(reply: string): number | null {
  const stated = Number(lastMatch(reply, /confidence[\s:*]{1,9}(\d+(?:\.\d+)?)/gi));
  return stated <= 100 ? stated : null;
}

export function approvalIn(reply: string): boolean | null {
  const verdict = lastMatch(reply, /verdict[\s:*]{1,9}(right|wrong)\b/gi);
  return verdict ? verdict.toLowerCase() === 'right' : null;
}
