"""A pytest plugin that records each test."""

import os

import capstan_journal as journal

TESTS_FAILED = 1


def pytest_configure(config):
    if journal.start():
        # A failure that the base already has must not keep the other tests from running.
        config.option.continue_on_collection_errors = True
        config.option.maxfail = 0
        config.pluginmanager.register(Recorder(str(getattr(config, "rootpath", None) or config.rootdir)))


class Recorder:
    def __init__(self, root):
        self.root = root
        self.results = {}
        self.has_failed = False

    def pytest_runtest_logstart(self, nodeid):
        journal.note("running", title=nodeid)

    def pytest_runtest_logreport(self, report):
        # Set-up, the call, subtests and teardown each report, and the first failure stands.
        earlier = self.results.get(report.nodeid)
        if not (earlier and earlier.failed) and (report.when == "call" or not report.passed):
            self.results[report.nodeid] = report
        if report.when == "teardown" and report.nodeid in self.results:
            self.record(self.results.pop(report.nodeid))

    def pytest_collectreport(self, report):
        if not report.passed:
            self.record(report)

    def pytest_sessionfinish(self, session):
        for report in self.results.values():
            self.record(report)
        if self.has_failed and session.exitstatus == TESTS_FAILED and journal.go_on_after_failure():
            session.exitstatus = 0
        journal.end()

    def record(self, report):
        self.has_failed |= report.failed
        file, _, title = report.nodeid.partition("::")
        outcome = "failed" if report.failed else "passed" if report.passed else "skipped"
        message = report.longreprtext if report.failed else ""
        journal.note(
            "test", file=os.path.join(self.root, file), title=title, joint="::", outcome=outcome, message=message
        )
