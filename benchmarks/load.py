"""Many clients at once against `emot serve`, whose scripted model also fails, stalls and talks nonsense."""

import argparse
import json
import os
import random
import statistics
import string
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import openai
import psutil
from harness import Raw, helpers, multiplier, scratch_home, scripted

TIMEOUT_SECONDS = 2
FAULTS = {"429": 5, "500": 5, "stall": 2, "not JSON": 2, "wrong shape": 2, "nonsense": 2, "wrong number": 2}  # per cent


def unreliable(served):
    rng = random.Random(0)

    def script(body):
        (kind,) = rng.choices([*FAULTS, "good"], [*FAULTS.values(), 100 - sum(FAULTS.values())])
        served.append(kind)
        if kind == "stall":
            time.sleep(3 * TIMEOUT_SECONDS)
        return {
            "429": Raw({"error": {"message": "slow down"}}, 429, {"retry-after-ms": 200}),
            "500": Raw(b"<html>oops</html>", 500),
            "not JSON": Raw(b"\x00\xff{"),
            "wrong shape": Raw({"choices": "none"}),
            "nonsense": "purple monkey dishwasher",
            "wrong number": "The answer is 1.",
        }.get(kind) or multiplier(body)

    return script


def ask(server, client, number):
    """By each route in turn. No two questions are worded alike, so none is replayed from memory."""
    things = "".join(random.Random(number).choices(string.ascii_lowercase, k=8))
    question = helpers.question(number).replace("pens", things)
    started = time.monotonic()
    try:
        if number % 3 == 0:
            code, record = server.call("/v1/solve", {"question": question})
        else:
            messages = [{"role": "user", "content": question}]
            reply = client.chat.completions.create(model="emot", messages=messages, stream=number % 3 == 2)
            code, record = 200, (list(reply)[-1] if number % 3 == 2 else reply).emot
    except openai.APIConnectionError:
        raise
    except openai.APIError as error:
        code, record = getattr(error, "status_code", "error event"), {}
    outcome = f"{record['status']}, {'right' if record['value'] == 3 * number else 'wrong'}" if code == 200 else code
    return str(outcome), time.monotonic() - started


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clients", type=int, default=32)
    parser.add_argument("--requests", type=int, default=2000)
    args = parser.parse_args()
    os.environ["EMOT_REQUEST_TIMEOUT"] = str(TIMEOUT_SECONDS)
    served, outcomes, seconds, megabytes = [], Counter(), [], []
    with (
        scratch_home() as home,
        scripted(unreliable(served)) as model,
        helpers.serving(*model, "--jobs", args.clients) as server,
        openai.OpenAI(base_url=f"{server.url}/v1", api_key="none", max_retries=0) as client,
        ThreadPoolExecutor(args.clients) as clients,
    ):
        process = psutil.Process(server.process.pid)
        started = time.monotonic()
        for outcome, took in clients.map(lambda number: ask(server, client, number), range(10, 10 + args.requests)):
            outcomes[outcome] += 1
            seconds.append(took)
            if len(seconds) % (args.requests // 4) == 0:
                megabytes.append(round(process.memory_info().rss / 2**20))
        elapsed, lessons = time.monotonic() - started, helpers.steps_taken(home / "memory.sqlite")
        server.process.terminate()
        log = server.process.stderr.read()
    cuts = statistics.quantiles(seconds, n=100)
    report = {"seconds": round(elapsed, 1), "outcomes": outcomes, "model_replies": Counter(served), "lessons": lessons}
    report |= {"median_seconds": round(cuts[49], 2), "p99_seconds": round(cuts[98], 2), "megabytes": megabytes}
    print(json.dumps(report | {"server_log": log}, indent=2))
    assert not log and not [name for name in outcomes if "wrong" in name and not name.startswith("unchecked")]


if __name__ == "__main__":
    main()
