"""Reads a task's inputs, or a checker's assertions, into arguments for the harness. It runs none of their code."""

import ast
import json
import marshal
import sys

from mbpp import OTHER_READINGS, SHAPES, VIEWS, rule, same
from values import encode, tree


def case(arguments, accepted):
    return {
        "arguments": marshal.dumps(list(arguments), 2).hex(),
        "shown": [tree(argument) for argument in arguments],
        "accepted": [encode(value) for value in accepted],
    }


def listed(task, suite):
    shape = rule(SHAPES, task["task_id"], same)
    other_reading = rule(OTHER_READINGS, task["task_id"], lambda *_: [])
    for arguments in map(shape, task.get(suite) or []):
        try:
            accepted = other_reading(*arguments)
        except (TypeError, ValueError, OverflowError):
            accepted = []
        yield case(arguments, accepted)


def asserted(task, view, lines):
    """Only `assert name(literals) == literal` is a test. Any other line is passed over."""
    for line in lines:
        try:
            test = ast.parse(line.strip()).body[0].test
            call, (operator,), (expected,) = test.left, test.ops, map(ast.literal_eval, test.comparators)
            if call.func.id == task["entry_point"] and not call.keywords and isinstance(operator, (ast.Eq, ast.Is)):
                expected = set(expected) if view == "set" else bool(expected) if view == "truth" else expected
                yield case([ast.literal_eval(argument) for argument in call.args], [expected])
        except (SyntaxError, ValueError, TypeError, AttributeError, IndexError, RecursionError, MemoryError):
            continue


def main():
    request = json.loads(sys.stdin.buffer.read())
    task = json.loads(request["line"])
    view = rule(VIEWS, task["task_id"], "value")
    suites = {
        "base": list(listed(task, "base_input")),
        "plus": list(listed(task, "plus_input")),
        "asserted": list(asserted(task, view, request["assertions"])),
    }
    with open("0.jsonl", "a") as journal:
        print(json.dumps({"view": view, **suites}), file=journal)


main()
