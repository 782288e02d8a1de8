const PROJECT_IN_URL = /^https?:\/\/[^/]+\/(?:repos\/)?(.+?)\/(?:-\/)?(?:issues|work_items)\/\d+$/;

/** Names an item in its tracker. Issue numbers repeat between projects, so the project counts where it is known. */
export function sourceKeyOf(tracker: string, key: string, url = ''): string {
  const project = PROJECT_IN_URL.exec(url)?.[1] ?? '';
  return `${tracker}:${project}#${key.slice(0, 200)}`.toLowerCase();
}

/** What two exports of one item share, when only one of them gives the item's address. */
export const withoutProject = (sourceKey: string): string => sourceKey.replace(/:[^#]*#/, ':#');
