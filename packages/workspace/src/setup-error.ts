/** A fault that is the user's to mend. The first line gives the cause and the remedy, and details follow. */
export class SetupError extends Error {
  override name = 'SetupError';

  constructor(sentence: string, details = '') {
    super(details.trim() ? `${sentence}\n\n${details.trim()}` : sentence);
  }
}
