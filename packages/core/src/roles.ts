import { z } from 'zod';

export const ROLES = ['planner', 'designer', 'design-reviewer', 'coder', 'checker', 'code-reviewer'] as const;
export const roleSchema = z.enum(ROLES);
export type Role = z.infer<typeof roleSchema>;

/** What a round of review is about. */
export type Subject = 'design' | 'code';
