"""The sandbox against CPython, on programs such as strong models write. `----` parts the programs in a file."""

import io
import math
import re
from contextlib import redirect_stdout
from fractions import Fraction
from pathlib import Path

import pytest

from pyemot.wordmath.sandbox import runner as sandbox

NUMBER = re.compile(r"(\d+/\d+|\d+\.\d+(?:e[-+]\d+)?|\d+)")


def programs(*names):
    texts = {name: (Path(__file__).parent / "programs" / f"{name}.txt").read_text(encoding="utf-8") for name in names}
    return [
        pytest.param(program, id=f"{name}-{place}")
        for name, text in texts.items()
        for place, program in enumerate(text.split("----\n"), 1)
    ]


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


@pytest.mark.parametrize("program", programs("everyday"))
def test_a_program_gives_what_cpython_does(program):
    run, expected = sandbox.run(program), cpython(program)
    assert (run.error, inexact_as(run.output, expected)) == ("", expected)
