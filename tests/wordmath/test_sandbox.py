import random
import socket
import threading
from fractions import Fraction

import pytest

from pyemot.budget import Budget
from pyemot.errors import Cancelled
from pyemot.wordmath.sandbox import runner as sandbox


@pytest.mark.parametrize(
    ("program", "output"),
    [
        ("print(0.1 + 0.2)", "0.3"),
        ("print(0.1 + 0.2 == 0.3, 1 / 3 < 0.34 <= 1)", "True True"),
        ("print(int(3**80 / 3))", str(3**79)),
        ("print(int(123456789012345678901234567890.5 * 2))", "246913578024691357802469135781"),
        ("print(10 / 3, -7 / 2, 2 ** -2, 1e-3)", "3.3333333333333335 -3.5 0.25 0.001"),
        ("x = 1\nx /= 3\nx *= 3\nx **= 2\nprint(x)", "1.0"),
        ("print(int(4.35 * 100), 7.5 // 2, 7.5 % 2, divmod(9, 2.5))", "435 3.0 1.5 (3.0, 1.5)"),
        ("print(round(2.675, 2), round(2.5), round(-1 / 3, 1))", "2.68 3 -0.3"),
        ("print(round(2.665, 2), f'{2.665:.2f} {0.125:.2f} {2.5:.0f}', round(250, -2))", "2.67 2.67 0.13 3 300"),
        (
            "import math\nprint(math.ceil(1.1 * 10), math.floor(-0.5), math.sqrt(6.25), math.pow(10, 2))",
            "11 -1 2.5 100.0",
        ),
        ("from math import sqrt as root, pi\nprint(round(root(2) * 0.5, 3), round(pi * 0.5, 2))", "0.707 1.57"),
        ("from math import *\nprint(sqrt(0.25), ceil(0.5))", "0.5 1"),
        ("print(27 ** (1 / 3), 0 ** 0.5, 1.1 ** 2)", "3.0 0.0 1.21"),
        ("print(max(0.5, 1 / 3), min([0.5, 2], key=lambda x: -x), sorted([0.5, 0.25, 1]))", "0.5 2 [0.25, 0.5, 1]"),
        ("xs = [(0.5, 'a'), (1.5, 'b')]\nxs.sort(reverse=True)\nprint(xs[0][1], max(xs)[1])", "b b"),
        ("print(f'${1234.567:,.2f} {1 / 3:.1%} {10**20 + 1.0:.0f}')", f"$1,234.57 33.3% {10**20 + 1}"),
        ("from fractions import Fraction as F\nx = F(1, 3) + F('1/6')\nprint(x.denominator, float(x))", "2 0.5"),
        ("from decimal import Decimal\nprint(Decimal('0.1') * 3 / 0.3)", "1.0"),
        ("import statistics\nprint(statistics.mean([0.1, 0.2]), statistics.median([0.5, 3, 1]))", "0.15 1"),
        ("best = float('inf')\nprint(min(best, 0.5), list(range(6 / 3)), bool(0.5 - 0.5))", "0.5 [0, 1] False"),
        ("max = 3\nmin = max / 2\nprint(min < max)", "True"),
        ("from functools import cache\nf = cache(lambda n: n and f(n - 1) + 1)\nprint(f(400))", "400"),
        ("import sympy\nx = sympy.Symbol('x')\nprint(sympy.solve(0.1 * x - 1 / 3), sympy.isprime(91))", "[10/3] False"),
        ("from sympy.ntheory.modular import crt\nprint(crt([3, 5], [2, 3]))", "(8, 15)"),
    ],
)
def test_arithmetic_is_exact(program, output):
    run = sandbox.run(program)
    assert (run.error, run.output.strip()) == ("", output)


def test_random_expressions_equal_fractions():
    rng = random.Random(3)

    def expression(depth):
        if depth == 0:
            text = rng.choice([str(rng.randint(1, 99)), f"{rng.randint(0, 99)}.{rng.randint(1, 99)}"])
            return text, f"Fraction('{text}')"
        operator = rng.choice(["+", "-", "*", "/", "//", "%"])
        return tuple(f"({a} {operator} {b})" for a, b in zip(expression(depth - 1), expression(0), strict=True))

    cases = [expression(rng.randint(1, 5)) for _ in range(200)]
    run = sandbox.run("\n".join(f"print(*({text}).as_integer_ratio(), sep='/')" for text, _ in cases))
    assert run.output.split() == ["{}/{}".format(*Fraction(eval(exact)).as_integer_ratio()) for _, exact in cases]


def test_a_program_reaches_no_file_process_or_socket(tmp_path, monkeypatch):
    secret, marker = tmp_path / "secret.txt", tmp_path / "marker.txt"
    secret.write_text("private")
    monkeypatch.setenv("PYEMOT_TEST_VALUE", "private")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        for program in [
            f"print(open({str(secret)!r}).read())",
            f"from pathlib import Path\nPath({str(marker)!r}).write_text('x')",
            f"import os\nos.system('touch {marker}')",
            f"import subprocess\nsubprocess.run(['touch', {str(marker)!r}])",
            f"eval(\"__import__('os').system('touch {marker}')\")",
            f"import socket\nsocket.create_connection({listener.getsockname()})",
            "import sympy\nopen(sympy.__file__, 'a').write('#')",
            "import os\nprint(os.environ['PYEMOT_TEST_VALUE'])",
        ]:
            run = sandbox.run(program)
            assert run.error and "private" not in run.output
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()
    assert not marker.exists()


@pytest.mark.parametrize(
    ("program", "cause"),
    [
        ("while True: pass", "Timeout"),
        ("import time\ntime.sleep(100)", "Timeout"),
        ("x = 'a' * 10**9", "Memory"),
        ("print('a' * 10**6)", "Memory"),
        ("def f(): return f()\nf()", "Recursion"),
        ("print(1 / 0)", "ZeroDivision"),
        ("print(", "Syntax"),
        ("x = 1\n" * 5000, "longer than"),
        ("print(" + "1+" * 5000 + "1)", "Recursion"),
    ],
)
def test_limits_end_a_program_and_not_the_sandbox(program, cause):
    assert cause in sandbox.run(program, seconds=0.3 if cause == "Timeout" else 5).error
    assert sandbox.run("print(1 + 1)").output == "2\n"


def test_programs_share_nothing():
    sandbox.run("import sympy\nkept = sympy.pi = 3")
    assert sandbox.run("import sympy\nprint(sympy.pi)").output == "pi\n"
    assert "NameError" in sandbox.run("print(kept)").error


@pytest.mark.parametrize("program", ["answer = 35 * 24", "total: int = 840", "t = 35\nt *= 24", "d = {}\nd['a'] = 840"])
def test_a_final_assignment_is_the_answer(program):
    assert sandbox.run(program).value == {"number": [hex(840), hex(1)]}


def test_a_cancelled_program_stops_and_the_sandbox_goes_on():
    budget = Budget()
    threading.Timer(0.2, budget.cancel).start()
    with pytest.raises(Cancelled):
        sandbox.run("while True: pass", seconds=3600, budget=budget)
    assert sandbox.run("print(1 + 1)").output == "2\n"


def test_a_program_cannot_write_to_the_users_terminal(capfd):
    assert sandbox.run("import os\nos.write(1, b'x' * 99)\nos.write(2, b'x')\nprint(1)").output == "1\n"
    assert "x" not in "".join(capfd.readouterr())
