/** The most that a ticket holds, whether it is typed, imported or taken from an issue. */
export const TICKET_LIMITS = {
  titleCharacters: 300,
  bodyCharacters: 64_000,
  labels: 30,
  labelCharacters: 100,
  /** Every call carries them all, at 5 MB each in base64, and Anthropic refuses a request over 32 MB. */
  images: 6,
  imageBytes: 3_750_000,
  hiddenTests: 50,
  hiddenTestCharacters: 2_000_000,
  requestBytes: 24 * 2 ** 20,
};
