"""Says what of search does not compile on a Lean."""

from pyemot.budget import Budget
from pyemot.lean.runtime import build
from pyemot.lean.runtime.toolchain import Toolchain
from pyemot.lean.runtime.worker import MAIN
from pyemot.lean.solve.symbolic.host import search_modules

_WRITTEN_FOR = (4, 33)


def what_is_missing(problem: str, *, has_search: bool) -> str:
    cause = problem.splitlines()[0].rstrip(":")
    if has_search:
        return f"Part of search was left out. {cause}."
    return f"Search is missing, which leaves the memory, Lean's own tactics and the agents. {cause}."


def state_of_search(toolchain: Toolchain) -> str:
    """As far as the cache tells. Nothing is compiled."""
    names = [MAIN, *search_modules()]
    if not build.is_tried(toolchain, names):
        doubt = " It is written for 4.33, and may be missing here." if toolchain.release < _WRITTEN_FOR else ""
        return f"Search is compiled at first use.{doubt}"
    built = build.build(toolchain, names, Budget())
    if not built.problems:
        return "Search is compiled."
    return what_is_missing("\n".join(built.problems.values()), has_search=names[-1] in built.modules)
