"""What MBPP+ needs besides its file: the types that JSON loses, and the tasks with a rule of their own."""

import math


def same(value):
    return value


def tuples(rows):
    return [tuple(row) for row in rows]


def nested_tuples(value):
    return tuple(map(nested_tuples, value)) if isinstance(value, list) else value


def every(shape):
    return lambda arguments: [shape(argument) for argument in arguments]


def leading(*shapes):
    return lambda arguments: [shape(given) for shape, given in zip(shapes, arguments)] + arguments[len(shapes) :]


SHAPES = [
    (every(tuple), "2 116 132 143 222 261 273 394 421 424 429 470 560 579 596 616 630 726 740 744 809"),
    (every(tuples), "63 64 70 94 120 237 272 299 400 409 438 473 614 780"),
    (every(lambda rows: tuple(tuples(rows))), "259 445"),
    (every(nested_tuples), "580 615 791"),
    (leading(tuple), "250 405 446 720 763 808"),
    (leading(tuples), "75 413 753"),
    (leading(same, tuple), "106 750"),
    (leading(lambda items: [set(item) if item and isinstance(item, list) else {} for item in items]), "115"),
    (leading(float, complex), "124"),
    (leading(complex), "252"),
    (leading(lambda items: tuple(tuple(item) if isinstance(item, list) else item for item in items)), "278"),
    (leading(lambda table: dict(zip(table, tuples(table.values())))), "722"),
]

VIEWS = [("set", "2 7 111 140 232 249 579 769"), ("truth", "737 787 794")]


def padded_digit_distance(*numbers):
    width = max(len(str(number)) for number in numbers)
    return [sum(abs(int(a) - int(b)) for a, b in zip(*(str(number).zfill(width) for number in numbers)))]


def pyramid_by_upright_height(edge, height):
    return [round(edge**2 + 2 * edge * math.sqrt((edge / 2) ** 2 + height**2))]


# These tasks can be read in two ways, and the answers of the other reading count too.
OTHER_READINGS = [
    (lambda *_: [True, False], "164"),
    (lambda *_: [0], "295"),
    (padded_digit_distance, "558"),
    (pyramid_by_upright_height, "581"),
]


def rule(table, task_id, default):
    return next((found for found, numbers in table if task_id in [f"Mbpp/{n}" for n in numbers.split()]), default)
