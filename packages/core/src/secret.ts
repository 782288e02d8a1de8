/** Anything shorter occurs by chance in ordinary text and packages, so it could not be masked. */
export const SHORTEST_SECRET = 6;
