"""The manual's walk-throughs, run as they are written. Each line of output that they show must appear, in order."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from scripted import prompt_of
from wordscript import fenced, question_of, wants_program

ROOT = Path(__file__).parents[2]


def follow(page, folder, **variables):
    """`…` stands for anything. A command's output is compared up to the next command."""
    blocks = re.findall(r"(?s)```console\n(.*?)```", (ROOT / "docs" / page).read_text("utf-8"))
    steps = re.findall(r"(?m)^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", "".join(blocks))
    script = "".join(f"{command}\nstatus=$?; echo '<next>'; (exit $status)\n" for command, _ in steps)
    env = os.environ | variables | {"PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])}
    done = subprocess.run(["bash", "-c", f"exec 2>&1\n{script}"], cwd=folder, env=env, capture_output=True, text=True)
    assert len(steps) > 3 and "Traceback" not in done.stdout
    for (command, shown), output in zip(steps, done.stdout.split("<next>\n"), strict=False):
        lines = iter(output.splitlines())
        for wanted in filter(None, shown.splitlines()):
            pattern = ".*".join(map(re.escape, wanted.split("…")))
            assert any(re.fullmatch(pattern, line) for line in lines), f"$ {command}\n{output}\nlacks: {wanted}"
    assert done.stdout.count("<next>\n") == len(steps)


def test_from_holes_to_a_green_ci(tmp_path):
    shutil.copytree(ROOT / "examples/pantry", tmp_path / "examples/pantry", ignore=shutil.ignore_patterns(".lake"))
    follow("walkthrough-lean.md", tmp_path)
    assert not any("sorry" in file.read_text("utf-8") for file in tmp_path.glob("my-pantry/Pantry/*.lean"))


def test_from_a_wrong_answer_to_a_right_one(tmp_path, endpoint):
    def guessing(body):
        pallets, cases = re.findall(r"\d+", question_of(body))[:2]
        size, sign = 48 if "48 cases" in prompt_of(body) else 40, "-" if "broken" in question_of(body) else "+"
        if wants_program(body):
            return fenced(f"pallets = {pallets}\ncases = {cases}\nprint(pallets * {size} {sign} cases)")
        answers.append(int(pallets) * size + int(sign + cases))
        return f"{pallets} * {size} {sign} {cases} = {answers[-1]}.\nThe answer is {answers[-1]}."

    answers = []
    follow("walkthrough-memory.md", tmp_path, EMOT_MODEL="m", EMOT_BASE_URL=endpoint(guessing).url)
    assert (answers[0], answers[-1]) == (130, 233)
