import type { Command } from 'commander';
import * as grade from '../lab/grade.ts';

export function register(program: Command): void {
  const lab = program.command('eval').description('grade solutions, and run experiments on loops and checkers');
  grade.register(lab);
}
