"""Runs methods over a sample of a word-problem suite."""

import argparse
import re
import sys
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path

from tqdm import tqdm

from pyemot import paths
from pyemot.batch.reading import Source
from pyemot.bench import formulas, streams, suites
from pyemot.bench.arms import ABLATIONS, ARMS, PAPER, TAUGHT
from pyemot.bench.runs import Run, source_digest
from pyemot.bench.waves import Waves
from pyemot.config import Config
from pyemot.engine import Engine
from pyemot.errors import InputError
from pyemot.jobs.pool import open_pool
from pyemot.memory import Corrosion

_WORDMATH = Path(__file__).parent.parent / "wordmath"
_USUAL_COUNTS = {"gsm8k": 100, "game24": 100, "lessons": 100, "formula": 60, "bbh": 4, "umwp": 25}


def measure(args: argparse.Namespace, config: Config) -> Run:
    arms, seeds = _arms(args), range(args.seed, args.seed + args.seeds)
    if unknown := set(args.languages or ()) - set(suites.LANGUAGES):
        raise InputError(f"MGSM has no language {min(unknown)!r}. Choose from {', '.join(suites.LANGUAGES)}.")
    count = args.limit or _USUAL_COUNTS.get(args.suite, 50)
    kinds, gamma = sorted(getattr(args, "kinds", ())), getattr(args, "gamma", None)
    rates = Corrosion() if gamma is None else Corrosion(gamma=gamma)
    if args.suite == "file":
        items = suites.from_file(Source(args.file, args.column, args.sheet, args.encoding), args.key, args.limit)
    elif args.suite == "lessons":
        items = streams.stream(args.split, count, args.seed, kinds or streams.USUAL_KINDS)
    elif args.suite == "formula":
        items = formulas.stream(args.data, args.split, count, args.seed)
    else:
        languages, levels = args.languages or suites.LANGUAGES, getattr(args, "levels", ())
        items = suites.sample(args.suite, args.data, count, args.seed, args.split, languages, levels)
    config = replace(config, memory=None, keeps_traces=False)
    with Engine.from_config(config) as engine:
        model = engine.model_name
    name = " ".join([args.file.name if args.suite == "file" else args.suite, *kinds])
    slug = re.sub(r"[^\w.]+", "-", f"{name} {args.split} {model} {args.seed}")
    run = Run(args.out or paths.home() / "runs" / slug)
    print(f"The run is kept in {run.folder}; the same command resumes it.", file=sys.stderr)
    manifest = {"suite": args.suite, "split": args.split, "model": model, "sample_seed": args.seed, "jobs": args.jobs}
    source = source_digest([*_WORDMATH.glob("prompts/*"), _WORDMATH / "starters.toml"])
    run.begin(manifest | {"kinds": kinds, "gamma": rates.gamma, "version": version("pyemot"), "source": source})
    # Formula's methods share no calls, since an answer with a shared one is not timed.
    replies = None if args.suite == "formula" else run.folder / "replies.sqlite"
    with (
        Engine.from_config(replace(config, replies=replies)) as engine,
        run.journal(engine) as journal,
        open_pool(engine, args.jobs, args.scheduler) as pool,
        tqdm(total=len(items) * len(arms) * len(seeds), desc=args.suite, unit="answer", smoothing=0) as progress,
    ):
        for answers in Waves(run, engine, pool, journal, args.learn, rates).measure(items, arms, seeds):
            progress.update(answers)
    return run


def _arms(args: argparse.Namespace) -> list[str]:
    usual = {
        "gsm8k": [name for name in ARMS if name not in (*ABLATIONS, TAUGHT, PAPER)],
        "game24": ["emot"],
        "umwp": ["emot"],
        "file": ["emot", "cot"],
        "lessons": ["emot", "no-memory", "no-corrosion"],
        "formula": ["emot", "no-memory"],
    }
    wanted = set(args.methods or usual.get(args.suite, ["emot", "cot", "program"]))
    if unknown := wanted - ARMS.keys():
        raise InputError(f"There is no method {min(unknown)!r}. Choose from {', '.join(ARMS)}.")
    if TAUGHT in wanted and not args.learn:
        raise InputError(f"{TAUGHT} needs a file of solved examples: give it with --learn.")
    wanted |= {"emot", "fewshot"} if "vote" in wanted else set()
    wanted |= {"emot", *ABLATIONS} if args.ablations else set()
    wanted |= {TAUGHT} if args.learn else set()
    return [name for name in ARMS if name in wanted]
