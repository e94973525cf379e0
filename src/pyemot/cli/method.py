"""The flags that choose a method for word problems and switch eMoT's modules."""

import argparse
from typing import Any

METHODS = ("emot", "direct", "cot", "fewshot", "program", "vote")
_SWITCHES = {
    "distil": "give the question to the model as it is",
    "memory": "neither recall nor learn",
    "corrosion": "let no schema fade",
    "anchor": "run no program",
    "refinement": "leave disagreements as they are",
    "replay": "never answer from a stored procedure",
}


def add_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("method")
    group.add_argument("--method", choices=METHODS, default="emot", help="eMoT, or a baseline that checks nothing")
    group.add_argument("--seed", type=int, default=0, help="for the replies that are sampled")
    for name, effect in _SWITCHES.items():
        group.add_argument(f"--no-{name}", action="store_true", help=effect)
    group.add_argument(
        "--paper", action="store_true", help="let the model distil, and write procedures for both attempts"
    )
    group.add_argument(
        "--reinforce",
        choices=("success", "retrieval"),
        default="success",
        help="when a recalled schema gains activation; retrieval is the paper's rule",
    )


def configuration(args: argparse.Namespace) -> dict[str, Any]:
    """The `settings` and `corrosion` of an engine."""
    from pyemot.memory import Corrosion
    from pyemot.wordmath.settings import Settings

    settings = Settings(
        distil=not args.no_distil,
        recall="off" if args.no_memory else "nearest",
        anchor=not args.no_anchor,
        refine=not args.no_refinement,
        replay=not args.no_replay,
        seed=args.seed,
        paper=args.paper,
    )
    rates = {"gamma": 0.0, "beta": 0.0} if args.no_corrosion else {}
    return {"settings": settings, "corrosion": Corrosion(reinforce=args.reinforce, **rates)}
