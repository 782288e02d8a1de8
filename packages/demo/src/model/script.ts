import type { Usage } from '@capstan/core';

/** One request, as a script sees it. */
export interface ScriptedCall {
  ticket: string;
  role: string;
  round: number;
  lens: string | null;
  repliesSoFar: number;
  /** Everything that a model would read, tool results included. */
  text: string;
  /** The results of the last reply's tool calls. */
  results: string[];
  model: string;
  maxTokens: number;
  headers: Record<string, string | string[] | undefined>;
  body: unknown;
  /** Null until the reply begins, and for an error status. */
  usage: Usage | null;
  usd: number;
}

export type ScriptedTool = [name: string, input: unknown];

export interface ScriptedReply {
  text?: string;
  tools?: ScriptedTool[];
  /** A stop reason in the wire format's own words. */
  stop?: string;
  /** What the reply costs, thinking included. Above the request's limit, the reply is truncated. */
  outputTokens?: number;
  /** Ends a billed reply midway: `true` drops the connection, and `error` sends an error event. */
  cut?: true | 'error';
  /** Answers with this error status instead, at no cost. */
  status?: number;
  /** Seconds. */
  retryAfter?: number;
  /** Added to the error's body. */
  error?: Record<string, unknown>;
  /** How long the reply takes once it has begun. */
  streamMs?: number;
}

export type Script = (call: ScriptedCall) => ScriptedReply | Promise<ScriptedReply>;
