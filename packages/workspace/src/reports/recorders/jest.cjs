const { note } = require('./journal.cjs');

const OUTCOMES = { passed: 'passed', failed: 'failed' };

module.exports = (results) => {
  for (const { testFilePath: file, testResults, testExecError, failureMessage } of results.testResults) {
    if (testExecError) note({ event: 'test', file, title: '', outcome: 'failed', message: failureMessage });
    for (const { ancestorTitles, title, status, failureMessages } of testResults) {
      note({
        event: 'test',
        file,
        title: [...ancestorTitles, title].join(' > '),
        outcome: OUTCOMES[status] ?? 'skipped',
        message: failureMessages.join('\n'),
      });
    }
  }
  note({ event: 'ended' });
  return results;
};
