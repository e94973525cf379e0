"""Real processes for the tests and benchmarks of the fronts, all on loopback."""

import json
import re
import sqlite3
import subprocess
import sys
import threading
import time
import urllib.error
import urllib.request
from contextlib import ExitStack, closing, contextmanager
from math import log1p

from scripted import Raw
from wordscript import multiplier, question_of

from pyemot.memory import Corrosion

SMALLER = """def smaller (a b : Nat) : Nat := sorry

theorem smaller_spec (a b : Nat) :
    smaller a b ≤ a ∧ smaller a b ≤ b ∧ (smaller a b = a ∨ smaller a b = b) := by
  sorry
"""
SMALLER_SOLVED = {"code": "if a ≤ b then a else b", "proof": "unfold smaller\nsplit <;> omega"}


def question(number):
    """Its answer is three times its number."""
    return f"A box holds {number} pens. How many pens are in 3 boxes?"


def write_questions(path, numbers):
    with path.open("w", encoding="utf-8") as file:
        file.writelines(json.dumps({"id": f"q{number}", "question": question(number)}) + "\n" for number in numbers)
    return path


def records_of(text):
    return [json.loads(line) for line in text.splitlines()]


def answers_of(text):
    return [(record["id"], record["value"]) for record in records_of(text)]


def right_answers(numbers):
    return [(f"q{number}", 3 * number) for number in numbers]


def steps_taken(memory, domain="math"):
    """How many lessons a memory file has had, read from its clock of corrosion."""
    with closing(sqlite3.connect(memory)) as sql:
        row = sql.execute("SELECT fade FROM clocks WHERE domain = ?", (domain,)).fetchone()
    return round(row[0] / -log1p(-Corrosion.gamma)) if row else 0


def until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.02)
    return found


class Gate:
    """A script that multiplies, but holds back the questions that `holds` is true of until it is opened."""

    def __init__(self, holds):
        self.holds, self.held, self.opened = holds, [], threading.Event()

    def __call__(self, body):
        if not self.opened.is_set() and self.holds(question_of(body)):
            self.held.append(question_of(body))
            self.opened.wait(120)
        return multiplier(body)


class Dripping:
    """Streams a script's replies, if asked to: the first word at once, and the others when `rest` is set."""

    def __init__(self, script):
        self.script, self.rest = script, threading.Event()

    def __call__(self, body):
        text = self.script(body)
        return Raw(self._chunks(text), headers={"Content-Type": "text/event-stream"}) if body.get("stream") else text

    def _chunks(self, text):
        for piece in [*re.split(r"(?= )", text), ""]:
            choice = {"delta": {"content": piece}, "finish_reason": None if piece else "stop"}
            yield f"data: {json.dumps({'choices': [choice]})}\n\n".encode()
            self.rest.wait(120)


def number_of(text):
    return int(re.search(r"\d+", text)[0])


@contextmanager
def started(*args, module="pyemot", **options):
    """A process that does not outlive the block."""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True} | options
    with subprocess.Popen([sys.executable, "-m", module, *map(str, args)], **pipes) as process:
        try:
            yield process
        finally:
            process.terminate()
            try:
                process.wait(20)
            finally:
                process.kill()


class Server:
    def __init__(self, process):
        line = process.stderr.readline()
        assert "http://" in line, line + process.stderr.read()
        self.process, self.url = process, re.search(r"http://[\d.:]+", line)[0]
        self.port = int(self.url.rpartition(":")[2])

    def call(self, path, body=None, method=None, **headers):
        """The status, and the reply's JSON."""
        data = body if body is None or isinstance(body, bytes) else json.dumps(body).encode()
        headers = {"Content-Type": "application/json"} | headers
        request = urllib.request.Request(self.url + path, data, headers, method=method)
        try:
            response = urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request, timeout=600)
        except urllib.error.HTTPError as error:
            response = error
        with response:
            return response.status, json.loads(response.read())


@contextmanager
def serving(*args, **options):
    with started("serve", "--port", 0, *args, **options) as process:
        yield Server(process)


@contextmanager
def cluster(folder, workers, threads=2, **options):
    """A scheduler's address, and its workers' processes."""
    from distributed import LocalCluster

    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL} | options
    with ExitStack() as stack:
        loopback = {"host": "127.0.0.1", "dashboard_address": None}
        scheduler_options = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
        scheduler = stack.enter_context(
            LocalCluster(n_workers=0, silence_logs=50, scheduler_kwargs=scheduler_options, **loopback)
        )
        flags = ["--host", "127.0.0.1", "--no-nanny", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        flags += ["--nthreads", threads, "--local-directory", folder]
        command = ("worker", scheduler.scheduler_address, *flags)
        processes = [stack.enter_context(started(*command, module="dask", **quiet)) for _ in range(workers)]
        until(lambda: len(scheduler.scheduler.workers) == workers)
        yield scheduler, processes
