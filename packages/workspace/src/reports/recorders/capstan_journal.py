import json
import os
import time

HERE = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
GOES_ON = os.path.exists(os.path.join(HERE, "go-on"))
PATH = os.path.join(HERE, "results", "%d-%d.jsonl" % (time.time() * 1000, os.getpid()))
# Tests are free to mock these.
_open, _dumps = open, json.dumps


def note(event, **fields):
    with _open(PATH, "a") as journal:
        journal.write(_dumps(dict(fields, event=event)) + "\n")


def start():
    """False for a runner that a test started: its results are that test's own business."""
    if os.environ.get("CAPSTAN_INSIDE_TEST"):
        return False
    os.environ["CAPSTAN_INSIDE_TEST"] = "1"
    note("started")
    return True


def end():
    os.environ.pop("CAPSTAN_INSIDE_TEST", None)
    note("ended")


def go_on_after_failure():
    """True when the runner is to exit with 0 all the same."""
    if GOES_ON:
        _open(os.path.join(HERE, "went-on"), "a").close()
    return GOES_ON
