/** The most that a ticket holds, whether it is typed, imported or taken from an issue. */
export const TICKET_LIMITS = {
  titleCharacters: 300,
  bodyCharacters: 64_000,
  labels: 30,
  labelCharacters: 100,
  images: 8,
  imageBytes: 3_750_000,
  hiddenTests: 50,
  hiddenTestCharacters: 2_000_000,
  requestBytes: 24 * 2 ** 20,
};
