"""Turns Python values into plain JSON, so that they are compared outside the sandbox, where no `__eq__` has a say."""

from collections.abc import Set

VAST = 500_000


def encode(value):
    return summary(value) if is_vast(value) else tree(value)


def tree(value):
    if value is None or isinstance(value, (bool, str)):
        return value
    if isinstance(value, int):
        return value if abs(value) < 2**53 else ["int", hex(value)]
    if isinstance(value, float):
        return ["float", float.__repr__(value)]
    if isinstance(value, (list, tuple)):
        return ["list" if isinstance(value, list) else "tuple", [tree(item) for item in value]]
    if isinstance(value, dict):
        return ["dict", [tree(pair) for pair in value.items()]]
    if isinstance(value, Set):
        return ["set", [tree(item) for item in value]]
    if isinstance(value, complex):
        return ["complex", [tree(value.real), tree(value.imag)]]
    if type(value).__module__ == "numpy" and value.ndim == 0:
        return tree(value.item())
    if type(value).__module__ in ("decimal", "fractions"):
        if value % 1 == 0:
            return tree(int(value))
        if value == float(value):
            return tree(float(value))
    return ["other", f"<{type(value).__name__} {value!r}>"]


def is_vast(value):
    if type(value) not in (list, tuple):
        return False
    return len(value) + sum(len(row) for row in value if type(row) in (list, tuple)) > VAST


def summary(value):
    """A hash stands for a vast sequence, which would take minutes to write out. It must then match exactly."""
    import hashlib, marshal, reprlib

    digest = hashlib.sha256()
    for start in range(0, len(value), 1000):
        # Version 2 writes equal values alike, whether or not they share objects.
        digest.update(marshal.dumps(value[start : start + 1000], 2))
    return ["other", f"<{len(value)} items, {reprlib.repr(value)}, sha256 {digest.hexdigest()}>"]
