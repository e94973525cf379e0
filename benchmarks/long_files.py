"""What `emot prove` takes on large files of easy theorems, against `lean` alone on the finished file.

Each command is timed from its start to its end, with no model and no memory, after a run that compiles what is missing.
CPU time counts every process that it starts. On cores that others use too, only that is worth comparing.

    uv run python benchmarks/long_files.py [long] [sixty] [--runs 3]
"""

import argparse
import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from pyemot.lean.runtime.toolchain import default_toolchain

THEOREMS = (
    ("theorem t{n} (a b : Nat) (h : a ≤ b) : a + {n} ≤ b + {next}", "omega"),
    ("theorem t{n} (xs ys : List Nat) : (xs ++ ys).length + {n} = ys.length + xs.length + {n}", "simp; omega"),
    ("def f{n} (n : Nat) : Nat := n + {n}\ntheorem t{n} (n : Nat) : n ≤ f{n} n", "simp [f{n}]"),
    ("theorem t{n} (p q : Prop) (hp : p) (hq : q) : q ∧ p ∧ {n} = {n}", "simp_all"),
)
FILES = {"long": (921, 1), "sixty": (60, 60)}
"""How many theorems each has, and how many of the last are holes."""


def text(theorems, holes):
    parts = []
    for n in range(theorems):
        statement, proof = THEOREMS[n % len(THEOREMS)]
        parts.append(f"{statement} := by\n  {proof if n < theorems - holes else 'sorry'}\n".format(n=n, next=n + 1))
    return "\n".join(parts)


def timed(command):
    """Wall and CPU seconds."""

    def now():
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return time.monotonic(), usage.ru_utime + usage.ru_stime

    before = now()
    subprocess.run(command, check=True, capture_output=True)
    return [end - start for start, end in zip(before, now(), strict=True)]


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("files", nargs="*", choices=list(FILES))
    parser.add_argument("--runs", type=int, default=3)
    args = parser.parse_args()
    prove = [sys.executable, "-m", "pyemot", "prove", "--no-model", "--no-memory", "--project", "none"]
    with tempfile.TemporaryDirectory() as folder:
        os.environ |= {"EMOT_HOME": folder, "PYTHONPYCACHEPREFIX": folder, "PYTHONDONTWRITEBYTECODE": ""}
        blank, finished = Path(folder, "Blank.lean"), Path(folder, "Finished.lean")
        blank.write_text(text(1, 1), encoding="utf-8")
        timed([*prove, blank])
        for name in args.files or FILES:
            theorems, holes = FILES[name]
            blank.write_text(text(theorems, holes), encoding="utf-8")
            finished.write_text(text(theorems, 0), encoding="utf-8")
            runs = [[*timed([default_toolchain().lean, finished]), *timed([*prove, blank])] for _ in range(args.runs)]
            wall, cpu, our_wall, our_cpu = map(median, zip(*runs, strict=True))
            print(
                f"{name}: {len(text(theorems, holes).splitlines())} lines, {holes} to prove. "
                f"lean {wall:.1f} s (CPU {cpu:.1f}), emot prove {our_wall:.1f} s (CPU {our_cpu:.1f}): "
                f"{our_wall / wall:.2f} times (CPU {our_cpu / cpu:.2f})"
            )


if __name__ == "__main__":
    main()
