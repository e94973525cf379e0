"""Where things stand in a chart."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Self

Point = tuple[float, float]
_LINE = 13  # the height of a label
_RADIUS, _RING = 3.5, 3.0


@dataclass(frozen=True)
class Plot:
    """Maps values from zero to `x_most` and `y_most` onto a chart's drawing area."""

    x_most: float
    y_most: float
    left: int = 48
    right: int = 400
    top: int = 12
    bottom: int = 232

    @classmethod
    def around(cls, lines: Iterable[Iterable[Point]]) -> Self:
        points = [(1.0, 1.0), *(point for line in lines for point in line)]
        return cls(round_up(max(x for x, _ in points)), round_up(max(y for _, y in points)))

    def x(self, value: float) -> float:
        return round(self.left + (self.right - self.left) * value / self.x_most, 1)

    def y(self, value: float) -> float:
        return round(self.bottom - (self.bottom - self.top) * value / self.y_most, 1)

    def label_heights(self, points: Mapping[str, Point]) -> dict[str, float]:
        """The labels stand in a column, highest first, each as near its point's height as the others allow."""
        heights: dict[str, float] = {}
        above = -math.inf
        for place, (name, (_, y)) in enumerate(sorted(points.items(), key=lambda item: -item[1][1]), 1):
            lowest = self.bottom - _LINE * (len(points) - place)
            above = heights[name] = min(max(self.y(y), above + _LINE), lowest)
        return heights

    def radii(self, points: Mapping[str, Point]) -> dict[str, float]:
        """A point that would cover others becomes a ring around them."""
        drawn: dict[str, tuple[Point, float]] = {}
        for name, (x, y) in points.items():
            centre = self.x(x), self.y(y)
            covered = [radius for other, radius in drawn.values() if math.dist(centre, other) < _RADIUS]
            drawn[name] = centre, max(covered) + _RING if covered else _RADIUS
        return {name: radius for name, (_, radius) in drawn.items()}


def round_up(value: float) -> float:
    """An axis's end that divides into four round steps."""
    step = max(value, 1) / 4
    size = 10.0 ** math.floor(math.log10(step))
    return 4 * size * next(factor for factor in (1, 2, 2.5, 5, 10) if factor * size >= step)
