"""Python imports this as it starts. It records unittest's text runner, which Django uses too."""

import sys
import unittest

import capstan_journal as journal

run = unittest.TextTestRunner.run
start_test = unittest.TextTestResult.startTest
seen = None


def record_start(result, test):
    if seen is not None:
        seen.append((result, test))
        journal.note("running", title=test.id())
    start_test(result, test)


def record(test, outcome, message=""):
    module = type(test).__module__
    file = getattr(sys.modules.get(module), "__file__", None)
    title = test.id()
    if module.startswith("unittest."):  # It stands in for a module or a fixture that failed.
        file, title = None, title.replace("unittest.loader._FailedTest.", "")
    elif title.startswith(module + "."):
        title = title[len(module) + 1 :]
    journal.note("test", file=file, title=title, joint="::", outcome=outcome, message=message)


def record_run(runner, suite):
    global seen
    if not journal.start():
        return run(runner, suite)
    seen = []
    runner.failfast = runner.failfast and not journal.GOES_ON
    result = run(runner, suite)
    tests = {test.id(): test for owner, test in seen if owner is result}
    seen = None

    failed = {}
    surprises = [(test, "It passed, but is marked as an expected failure.") for test in result.unexpectedSuccesses]
    for test, trace, *_ in result.failures + result.errors + surprises:
        whole = getattr(test, "test_case", test)  # A subtest's description holds its input.
        tests[whole.id()] = whole
        failed.setdefault(whole.id(), []).append(trace if whole is test else "%s\n%s" % (test, trace))
    skipped = {test.id(): test for test, *_ in result.skipped + result.expectedFailures}
    for name, test in dict(skipped, **tests).items():
        if name in failed:
            record(test, "failed", "\n".join(failed[name]))
        else:
            record(test, "skipped" if name in skipped else "passed")
    if failed and journal.go_on_after_failure():
        result.failures, result.errors, result.unexpectedSuccesses = [], [], []
    journal.end()
    return result


unittest.TextTestRunner.run = record_run
unittest.TextTestResult.startTest = record_start
