export { defuse } from './description/markdown.ts';
export { describePullRequest } from './description/pull-request.ts';
