import type { Store } from '@capstan/store';
import type { StepQueue } from '@capstan/store/steps/queue';
import type { Workspace } from '@capstan/workspace';
import type { Logger } from 'pino';
import type { Config } from './config.ts';
import type { Demo } from './demo.ts';

/** What one worker process lends to its steps and jobs. */
export interface Host {
  id: string;
  config: Config;
  log: Logger;
  store: Store;
  queue: StepQueue;
  workspace: Workspace;
  demo: Demo;
}
