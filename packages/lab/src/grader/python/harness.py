"""Calls a function on each input and writes down what it did. It is never told what is expected."""

import json
import marshal
import os
import resource
import signal
import sys
import time
import types

from values import encode

VIEWS = {
    "value": lambda result: result,
    "set": set,
    "truth": lambda result: result if isinstance(result, bool) else result is not None,
}


def busy(usage):
    return usage.ru_utime + usage.ru_stime


def limit_call(seconds):
    """Counts processor time, so a busy machine fails nobody. SIGPROF kills, even in C code or under `except`."""
    now = resource.getrusage(resource.RUSAGE_SELF)

    def end_if_asleep(*_):
        nonlocal now
        before, now = now, resource.getrusage(resource.RUSAGE_SELF)
        if now.ru_nvcsw > before.ru_nvcsw and busy(now) - busy(before) < seconds / 25:
            os.kill(os.getpid(), signal.SIGPROF)

    signal.signal(signal.SIGALRM, end_if_asleep)
    signal.setitimer(signal.ITIMER_REAL, 4 * seconds, 4 * seconds)
    signal.setitimer(signal.ITIMER_PROF, seconds)


def describe(error):
    line = error.lineno if isinstance(error, SyntaxError) else None
    frame = error.__traceback__
    while frame:
        line = frame.tb_lineno if frame.tb_frame.f_code.co_filename == "<solution>" else line
        frame = frame.tb_next
    return {"kind": "raised", "error": f"{type(error).__name__}: {error}"[:1000].rstrip(": "), "line": line}


def outcomes(job, suite):
    module = sys.modules["solution"] = types.ModuleType("solution")
    try:
        limit_call(job["loadSeconds"])
        exec(compile(job["code"], "<solution>", "exec"), vars(module))
        function = eval(job["entryPoint"], vars(module))
    except BaseException as error:
        yield from [describe(error)] * len(suite["calls"])
        return
    for call in suite["calls"]:
        arguments = marshal.loads(bytes.fromhex(call["arguments"]))
        try:
            limit_call(call["seconds"])
            started = time.process_time()
            result = VIEWS[job["view"]](function(*arguments))
            seconds = time.process_time() - started
            limit_call(suite["seconds"])
            outcome = {"kind": "returned", "value": encode(result), "seconds": seconds}
            del result
        except BaseException as error:
            outcome = describe(error)
        yield outcome


def run(job, suite, journal):
    resource.setrlimit(resource.RLIMIT_CPU, (suite["seconds"], suite["seconds"] + 1))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    if sys.platform == "linux":
        resource.setrlimit(resource.RLIMIT_AS, (job["memoryBytes"],) * 2)
    for stream in (1, 2):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
    for outcome in outcomes(job, suite):
        print(json.dumps(outcome), file=journal, flush=True)


def main():
    job = json.loads(sys.stdin.buffer.read())
    for index, suite in enumerate(job["suites"]):
        with open(f"{index}.jsonl", "a") as journal:
            child = os.fork()
            if child == 0:
                try:
                    run(job, suite, journal)
                finally:
                    os._exit(0)
            _, status, usage = os.wait4(child, 0)
            killer = os.WTERMSIG(status) if os.WIFSIGNALED(status) else None
            out_of_time = killer == signal.SIGXCPU or busy(usage) > suite["seconds"]
            why = "call_time" if killer == signal.SIGPROF else "suite_time" if out_of_time else "exit"
            print("\n" + json.dumps({"kind": "ended", "why": why}), file=journal)


main()
