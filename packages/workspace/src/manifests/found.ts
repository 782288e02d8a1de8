/** What each match captured, with several groups joined by colons. */
export const found = (text: string, pattern: RegExp): string[] =>
  [...text.matchAll(pattern)].map((match) => match.slice(1).filter(Boolean).join(':'));
