/** A name from the API, such as `design_review` or `code-reviewer`, as a label. */
export function label(name: string): string {
  const words = name.replaceAll(/[_-]/g, ' ');
  return words.charAt(0).toUpperCase() + words.slice(1);
}
