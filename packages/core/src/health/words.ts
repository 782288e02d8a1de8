/** What each sign means, for the page and the command line alike. */
export const SIGNS = {
  sameFailures: 'The same tests failed in consecutive turns',
  failuresReturned: 'A failure went and came back',
  findingsReturned: 'A blocker returned after it was fixed',
  treesReturned: 'The code returned to an earlier state',
  churn: 'New blockers three rounds in a row',
};

export const LOOSER_CAP = 'A looser cap cannot be replayed: the log does not say what further turns would have done.';
