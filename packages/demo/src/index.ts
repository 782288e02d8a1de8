export * from './model/replies.ts';
export type * from './model/script.ts';
export * from './model/server.ts';
