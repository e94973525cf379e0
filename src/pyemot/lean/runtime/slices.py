"""A part of a task's time, for one step that must leave some for the others, or a little more for the last step."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress

from pyemot.budget import Budget, Usage
from pyemot.errors import OutOfTime


class _Slice(Budget):
    def __init__(self, whole: Budget, seconds: float) -> None:
        super().__init__(max(seconds, 1e-3))
        self._whole = whole

    @property
    def is_winding_up(self) -> bool:
        return self._whole.is_winding_up

    def remaining(self) -> float:
        return 0.0 if self.is_winding_up else min(super().remaining(), self._whole.remaining())

    def check(self) -> None:
        self._whole.check()
        super().check()

    def spend(self, usage: Usage) -> None:
        self._whole.spend(usage)

    @contextmanager
    def paused(self) -> Iterator[None]:
        with self._whole.paused(), super().paused():
            yield


class Overtime(Budget):
    """A budget that goes on for a quarter longer, and for 30 s at most."""

    def __init__(self, whole: Budget) -> None:
        super().__init__()
        self._whole = whole

    def remaining(self) -> float:
        return max(0.0, self._whole.seconds + min(self._whole.seconds / 4, 30) - self._whole.elapsed())

    def check(self) -> None:
        with suppress(OutOfTime) if self.remaining() else nullcontext():
            self._whole.check()

    @contextmanager
    def paused(self) -> Iterator[None]:
        with self._whole.paused():
            yield


@contextmanager
def at_most(budget: Budget, seconds: float) -> Iterator[Budget]:
    """A shorter budget. When it runs out the block ends quietly, unless the whole has run out too."""
    try:
        yield _Slice(budget, seconds)
    except OutOfTime:
        budget.check()
