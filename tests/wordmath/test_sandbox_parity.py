"""The sandbox against CPython, on programs such as strong models write. `----` parts the programs in a file."""

import io
import math
import random
import re
from contextlib import closing, redirect_stdout
from fractions import Fraction
from pathlib import Path

import pytest

from pyemot.wordmath.sandbox import Sandbox

NUMBER = re.compile(r"(\d+/\d+|\d+\.\d+(?:e[-+]\d+)?|\d+)")


def programs(*names):
    texts = {name: (Path(__file__).parent / "programs" / f"{name}.txt").read_text(encoding="utf-8") for name in names}
    return [
        pytest.param(program, id=f"{name}-{place}")
        for name, text in texts.items()
        for place, program in enumerate(text.split("----\n"), 1)
    ]


@pytest.fixture(scope="module")
def sandbox():
    with closing(Sandbox()) as box:
        yield box


def cpython(program):
    with redirect_stdout(io.StringIO()) as printed:
        exec(program, {"__name__": "__main__"})
    return printed.getvalue()


def inexact_as(exact, floating):
    """`exact`, with CPython's spelling wherever the two differ only by a float's rounding or a printed `.0`."""

    def same(ours, theirs):
        whole = theirs == f"{ours}.0"
        return whole or (len(theirs) > 12 and "." in theirs and math.isclose(Fraction(ours), float(theirs)))

    ours, theirs = NUMBER.split(exact), NUMBER.split(floating)
    if len(ours) != len(theirs):
        return exact
    return "".join(b if place % 2 and same(a, b) else a for place, (a, b) in enumerate(zip(ours, theirs, strict=True)))


@pytest.mark.parametrize("program", programs("features", "everyday"))
def test_a_program_gives_what_cpython_does(sandbox, program):
    run, expected = sandbox.run(program), cpython(program)
    assert (run.error, inexact_as(run.output, expected)) == ("", expected)


def test_random_formats(sandbox):
    rng = random.Random(5)
    lines = []
    for _ in range(250):
        parts = [["", "*^", "<", ">"], ["", "+", " "], ["", "9", "012"], ["", ","], ["", ".0", ".1", ".3"], "ff%eg"]
        number = rng.choice([f"{rng.randint(-(10**5), 10**5)} / 7", str(rng.randint(-99, 9999))])
        lines.append(f"print(f'[{{{number}:{''.join(map(rng.choice, parts))}}}]')")
    run = sandbox.run("\n".join(lines))
    assert (run.error, run.output.splitlines()) == ("", cpython("\n".join(lines)).splitlines())


def test_random_nearest_fractions(sandbox):
    rng = random.Random(6)
    cases = [(rng.randint(-999, 999), rng.randint(1, 999), rng.randint(1, 40)) for _ in range(300)]
    program = f"from fractions import Fraction\nfor a, b, n in {cases}: print(Fraction(a, b).limit_denominator(n))"
    assert sandbox.run(program).output == cpython(program)
