"""Time and peak memory of `emot solve --file` as the file grows, against a scripted model that answers at once."""

import argparse
import json
import subprocess
import time
from contextlib import ExitStack, suppress

import psutil
from harness import helpers, multiplier, scratch_home, scripted


def measure(command):
    """Seconds, CPU seconds and peak resident megabytes, sampled ten times a second."""
    started, peak, cpu = time.monotonic(), 0, 0.0
    with helpers.started(*command, stdout=None, stderr=subprocess.DEVNULL) as batch:
        process = psutil.Process(batch.pid)
        while batch.poll() is None:
            with suppress(psutil.Error):
                peak, cpu = max(peak, process.memory_info().rss), sum(process.cpu_times()[:2])
            time.sleep(0.1)
    assert batch.returncode == 0
    return {"seconds": round(time.monotonic() - started, 1), "cpu": round(cpu, 1), "megabytes": round(peak / 2**20)}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", type=int, nargs="*", default=[10_000, 100_000])
    parser.add_argument("--method", default="direct")
    parser.add_argument("--workers", type=int, default=0, help="run on a loopback cluster of this many processes")
    parser.add_argument("--delay", type=float, default=0.0, help="seconds that the model takes over each reply")
    args = parser.parse_args()

    def script(body):
        time.sleep(args.delay)
        return multiplier(body)

    for rows in args.rows:
        with scratch_home() as home, scripted(script) as flags, ExitStack() as stack:
            if args.workers:
                scheduler, _ = stack.enter_context(helpers.cluster(home / "dask", args.workers, threads=4))
                flags += ["--scheduler", scheduler.scheduler_address]
            numbers, out = range(10, 10 + rows), home / "out.jsonl"
            source = helpers.write_questions(home / "in.jsonl", numbers)
            command = ["solve", "--file", source, "--out", out, "--method", args.method, "--no-replay", *flags]
            first, again = measure(command), measure(command)
            assert helpers.answers_of(out.read_text()) == helpers.right_answers(numbers)
            print(json.dumps({"rows": rows, **first, "rerun_seconds": again["seconds"]}), flush=True)


if __name__ == "__main__":
    main()
