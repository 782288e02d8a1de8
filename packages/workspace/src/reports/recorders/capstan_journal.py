import json
import os
import time

RESULTS = os.path.join(os.path.dirname(os.path.dirname(os.path.abspath(__file__))), "results")
PATH = os.path.join(RESULTS, "%d-%d.jsonl" % (time.time() * 1000, os.getpid()))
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
