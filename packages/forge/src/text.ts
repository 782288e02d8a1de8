export function clip(text: string, limit: number): string {
  return text.length <= limit ? text : `${text.slice(0, limit - 1).toWellFormed()}…`;
}

export const oneLine = (text: string): string => text.replace(/\s+/g, ' ').trim();
