"""`emot bench` for the word-problem suites."""

import argparse
import hashlib
import re
import sys
from contextlib import closing
from importlib.metadata import version
from pathlib import Path

from filelock import FileLock, Timeout

from pyemot import paths
from pyemot.bench import suites
from pyemot.bench.arms import ABLATIONS, ARMS, TAUGHT
from pyemot.bench.runner import Runner
from pyemot.bench.runs import Run
from pyemot.bench.workers import Threads, Workers
from pyemot.errors import InputError
from pyemot.models import Model, open_model
from pyemot.models.cache import CachedModel


def run(args: argparse.Namespace) -> Run:
    arms = _arms(args)
    if unknown := set(args.languages or ()) - set(suites.LANGUAGES):
        raise InputError(f"MGSM has no language {min(unknown)!r}. Choose from {', '.join(suites.LANGUAGES)}.")
    count = args.limit or (100 if args.suite in ("gsm8k", "game24") else 50)
    items = suites.sample(args.suite, args.data, count, args.seed, args.split, args.languages or suites.LANGUAGES)
    model = open_model(args.model, args.base_url)
    slug = re.sub(r"[^\w.]+", "-", f"{args.suite} {args.split} {model.name} {args.seed}")
    folder: Path = args.out or paths.home() / "runs" / slug
    folder.mkdir(parents=True, exist_ok=True)
    print(f"The run is kept in {folder}; the same command resumes it.", file=sys.stderr)

    results = Run(folder)
    manifest = {"suite": args.suite, "split": args.split, "model": model.name, "sample_seed": args.seed}
    try:
        with FileLock(folder / "run.lock", timeout=0):
            results.start(manifest | {"jobs": args.jobs, "version": version("pyemot"), "prompts": _prompts_digest()})
            _check_same_data(results, items)
            with closing(_workers(args, model, folder)) as workers:
                seeds = range(args.seed, args.seed + args.seeds)
                Runner(results, args.suite, workers, args.jobs, args.learn).run(items, arms, seeds)
    except Timeout:
        raise InputError(f"Another benchmark is running in {folder}.") from None
    return results


def _workers(args: argparse.Namespace, model: Model, folder: Path) -> Workers:
    if not args.scheduler:
        return Threads(CachedModel(model, folder / "replies.sqlite"))
    from pyemot.cluster.words import ClusterWorkers

    return ClusterWorkers(args.scheduler, args.model, args.base_url)


def _arms(args: argparse.Namespace) -> list[str]:
    usual = {"gsm8k": [name for name in ARMS if name not in (*ABLATIONS, TAUGHT)], "game24": ["emot"]}
    wanted = set(args.methods or usual.get(args.suite, ["emot", "cot", "program"]))
    if unknown := wanted - ARMS.keys():
        raise InputError(f"There is no method {min(unknown)!r}. Choose from {', '.join(ARMS)}.")
    if TAUGHT in wanted and not args.learn:
        raise InputError(f"{TAUGHT} needs a file of solved examples: give it with --learn.")
    wanted |= {"emot", "fewshot"} if "vote" in wanted else set()
    wanted |= {"emot", *ABLATIONS} if args.ablations else set()
    wanted |= {TAUGHT} if args.learn else set()
    return [name for name in ARMS if name in wanted]


def _check_same_data(results: Run, items: list[suites.Item]) -> None:
    now = {item.id: (item.question, item.label) for item in items}
    for record in results.records():
        if now.get(record.id, (record.question, record.label)) != (record.question, record.label):
            raise InputError(f"{results.folder} holds a run on other data. Choose a new folder with --out.")


def _prompts_digest() -> str:
    wordmath = Path(__file__).parent.parent / "wordmath"
    files = [*sorted((wordmath / "prompts").iterdir()), wordmath / "starters.toml"]
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()[:12]
