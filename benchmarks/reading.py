"""How often GSM8K's own solutions are read as agreeing with their labels. No model takes part.

python benchmarks/reading.py train.jsonl
"""

import re
import sys
from collections import Counter
from pathlib import Path

from pyemot.jsonl import read_objects
from pyemot.wordmath.answers import agree, find_answer, read_answer
from pyemot.wordmath.distil import distil
from pyemot.wordmath.teaching import CALCULATOR_NOTE


def endings(steps: str, label: str) -> dict[str, str]:
    """The last words run from the label to the end of the solution, where no other number follows it."""
    found = {"bare number": f"The answer is {label}.", "no marked answer": ""}
    last_words = rf"(?<![\d.,/:])\$?{re.escape(label)}(?![\d/:]|[.,]\d)[^=\d]*$"
    if words := re.search(last_words, steps.strip().splitlines()[-1]):
        found["last words"] = f"The answer is {words[0]}"
    return found


def main(path: Path) -> None:
    tried: Counter[str] = Counter()
    agreed: Counter[str] = Counter()
    for _, row in read_objects(path):
        problem = distil(row["question"])
        steps, _, label = CALCULATOR_NOTE.sub("", row["answer"]).rpartition("#### ")
        printed = read_answer(label.replace(",", ""), problem)
        for name, ending in endings(steps, label.strip()).items():
            said = find_answer(steps + ending, problem)
            tried[name] += 1
            agreed[name] += agree(said, printed, problem)
    for name, count in tried.items():
        print(f"{name}: {agreed[name]:,} of {count:,}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
