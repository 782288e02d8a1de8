export type Tracker = 'jira' | 'linear' | 'gitlab' | 'azure-devops' | 'github' | 'spreadsheet';

/** One row of a table, or one issue of a JSON list. */
export interface Item {
  /** As a spreadsheet program numbers it; in JSON, the place in the list, from 1. */
  row: number;
  /** The tracker's own name for it. Empty when it has none. */
  key: string;
  title: string;
  body: string;
  labels: string[];
  priority: number;
  url: string;
  /** Why it is no work to be done. */
  skip: string | null;
}

export interface Items {
  tracker: Tracker;
  items: Item[];
}

/** Stops the whole import. The message names the cause and the remedy. */
export class UnreadableFile extends Error {}

export const NORMAL_PRIORITY = 2;
