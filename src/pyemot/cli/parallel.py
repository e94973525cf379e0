"""The flags that say where, and how many at once, a command's tasks run."""

import argparse

from pyemot.cli import options


def add_options(parser: "argparse._ActionsContainer", jobs_help: str) -> None:
    parser.add_argument("--jobs", type=options.positive_int, metavar="N", help=f"{jobs_help}, or all of a cluster")
    add_scheduler_option(parser)


def add_scheduler_option(parser: "argparse._ActionsContainer") -> None:
    parser.add_argument("--scheduler", metavar="ADDRESS", help="run on this Dask cluster; needs pyemot[cluster]")
