import { startScriptedModel, type ScriptedCall, type ScriptedModel, type ScriptedReply } from '@capstan/demo';
import type { Part } from './parts.ts';

/** A model server with an empty cache. It answers at once, so a request's time is its reply's too. */
export interface Stage extends ScriptedModel {
  /** When each of `calls` came, by `performance.now()`. */
  times: number[];
}

/** Gives the part for the turn that a request opens. */
export type Casting = (first: ScriptedCall) => Part;

/** Requests with the same key belong to one turn, until its part ends. Peers send no such headers, and run singly. */
const turnKey = ({ ticket, role, round, lens }: ScriptedCall) => [ticket, role, round, lens].join('/');

export function playing(cast: Casting): (call: ScriptedCall) => ScriptedReply {
  const parts = new Map<string, Part>();
  return (call) => {
    const key = turnKey(call);
    const part = parts.get(key) ?? cast(call);
    const { value, done } = part.next(call);
    if (done) parts.delete(key);
    else parts.set(key, part);
    return value;
  };
}

export async function withStage<T>(
  reply: (call: ScriptedCall) => ScriptedReply | Promise<ScriptedReply>,
  work: (stage: Stage) => Promise<T>,
): Promise<T> {
  const times: number[] = [];
  const model = await startScriptedModel({
    reply(call) {
      times.push(performance.now());
      return reply(call);
    },
  });
  return work({ ...model, times }).finally(() => model.close());
}
