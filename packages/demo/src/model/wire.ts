import type { CacheLifetime, Usage } from '@capstan/core';
import type { ScriptedReply } from './script.ts';

/** A piece of a prompt, as the cache sees it. */
export interface Segment {
  content: string;
  /** Set when the request asks to keep the prompt up to here. */
  keep?: CacheLifetime;
}

interface WireRequest {
  model: string;
  maxTokens: number;
  repliesSoFar: number;
  text: string;
  results: string[];
  segments: Segment[];
}

export interface WireReply extends ScriptedReply {
  id: number;
  model: string;
  truncated: boolean;
  usage: Usage;
}

/** One vendor's format. */
export interface Wire {
  /** Whether a write to the cache costs more than plain input. */
  chargesForWrites: boolean;
  parse(body: unknown): WireRequest;
  /** The stream's frames. The first says that the reply has begun. */
  frames(reply: WireReply): string[];
  errorFrame: string;
}

/** A truncated reply stops in the middle of its last call's arguments. */
export function argumentsOf({ tools = [], truncated }: WireReply, index: number): string {
  const json = JSON.stringify(tools[index]?.[1] ?? {});
  return truncated && index === tools.length - 1 ? json.slice(0, -2) : json;
}
