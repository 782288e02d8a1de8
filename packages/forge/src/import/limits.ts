export const IMPORT_LIMITS = { megabytes: 50, rows: 50_000 };

export const IMPORT_BYTES = IMPORT_LIMITS.megabytes * 1e6;

export const TOO_LARGE = `The file is over the limit of ${IMPORT_LIMITS.megabytes} MB. Export only the open items, or fewer columns.`;
