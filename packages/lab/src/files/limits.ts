export const FILE_BYTES = 32 * 2 ** 20;
export const UNPACKED_BYTES = 256 * 2 ** 20;
