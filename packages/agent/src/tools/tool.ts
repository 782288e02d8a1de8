import type { Role } from '@capstan/core';
import type { z } from 'zod';
import type { Redact } from '../turn/scrub.ts';
import type { DiffPages } from './diff-pages.ts';

/** The checkout that a turn works in. */
export interface Workbench {
  /** Made on first need, so a turn that only reads its prompt costs no checkout. */
  root(): Promise<string>;
  run(command: string, signal: AbortSignal): Promise<{ exitCode: number | null; timedOut: boolean; output: string }>;
  /** Changes whenever the tree does. */
  fingerprint(): Promise<string>;
}

export interface ToolContext {
  role: Role;
  workbench: Workbench;
  diffs: DiffPages;
  redact: Redact;
  signal: AbortSignal;
}

export interface ToolResult {
  output: string;
  failed: boolean;
  /** The call may have changed a file. */
  touchedTree: boolean;
}

export interface Tool<Input extends z.ZodObject = z.ZodObject> {
  description: string;
  input: Input;
  use(input: z.infer<Input>, context: ToolContext): Promise<ToolResult>;
}

export const defineTool = <Input extends z.ZodObject>(tool: Tool<Input>): Tool<Input> => tool;

export const shown = (output: string): ToolResult => ({ output, failed: false, touchedTree: false });
export const done = (output: string): ToolResult => ({ output, failed: false, touchedTree: true });
export const refused = (output: string): ToolResult => ({ output, failed: true, touchedTree: false });

export const mayWrite = (role: Role): boolean => role === 'coder' || role === 'checker';
