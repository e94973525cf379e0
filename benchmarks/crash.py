"""`kill -9`, over and over: of a process that does nothing but write memory, and of a batch that learns as it goes."""

import argparse
import json
import random
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from itertools import count
from pathlib import Path

from harness import helpers, multiplier, scratch_home, scripted

from pyemot.memory import Lesson, Memory, Schema


def write_for_ever(path, life):
    """A printed id is the acknowledgement. A schema with a key needs no embedding, so all the time goes to writing."""
    memory = Memory(path)
    for number in count():
        name = f"{life}-{number}"
        memory.apply(Lesson("math", learned=[Schema("math", "x" * 5000, key=name, id=name)]))
        print(name, flush=True)


def kill_writers(kills, rng):
    with scratch_home() as home:
        path, acknowledged = home / "memory.sqlite", set()
        for life in range(kills):
            command = [sys.executable, __file__, "--writer", str(path), str(life)]
            with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as writer:
                first = writer.stdout.readline()
                assert first, "The writer could not open the memory."
                time.sleep(rng.uniform(0, 0.2))
                writer.kill()
                acknowledged |= {line.strip() for line in [first, *writer.stdout] if line.endswith("\n")}
        with closing(Memory(path)) as memory:
            stored = {entry.schema.id for entry in memory.entries()}
        with closing(sqlite3.connect(path)) as sql:
            integrity = sql.execute("PRAGMA integrity_check").fetchone()[0]
        report = {"kills": kills, "acknowledged": len(acknowledged), "lost": len(acknowledged - stored)}
        report |= {"stored": len(stored), "corrosion_steps": helpers.steps_taken(path), "integrity": integrity}
        print(json.dumps(report), flush=True)
        assert (report["lost"], report["corrosion_steps"], integrity) == (0, len(stored), "ok")


def kill_batches(kills, rng):
    """A printed record is the acknowledgement: the finished results must hold it unchanged."""
    numbers = range(10, 10 + 40 * kills)
    with scratch_home() as home, scripted(multiplier) as model:
        source, out = helpers.write_questions(home / "in.jsonl", numbers), home / "out.jsonl"
        command = ["solve", "--file", source, "--out", out, "--no-replay", "--json", *model]
        acknowledged = set()
        for _ in range(kills):
            with helpers.started(*command, stderr=subprocess.DEVNULL) as batch:
                while (line := batch.stdout.readline()) in acknowledged:
                    pass
                assert line, "The batch ended before it could be killed."
                time.sleep(rng.uniform(0, 0.2))
                batch.kill()
                acknowledged |= {line for line in [line, *batch.stdout] if line.endswith("\n")}
        with helpers.started(*command) as batch:
            batch.communicate()
        lost = acknowledged - set(out.read_text().splitlines(keepends=True))
        once = helpers.answers_of(out.read_text()) == helpers.right_answers(numbers)
        report = {"kills": kills, "rows": len(numbers), "acknowledged": len(acknowledged), "lost": len(lost)}
        report |= {"each_row_once": once, "lessons": helpers.steps_taken(home / "memory.sqlite")}
        print(json.dumps(report))
        assert (once, report["lost"], report["lessons"]) == (True, 0, len(numbers))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=50)
    parser.add_argument("--writer", nargs=2, help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.writer:
        write_for_ever(Path(args.writer[0]), args.writer[1])
    kill_writers(args.kills, random.Random(0))
    kill_batches(args.kills, random.Random(0))


if __name__ == "__main__":
    main()
