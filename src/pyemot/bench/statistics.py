"""Intervals and tests for counts of right answers."""

import math

_Z = 1.959964  # 95%, two-sided


def wilson(right: int, total: int) -> tuple[float, float]:
    """The 95% score interval of a proportion."""
    centre = right + _Z**2 / 2
    spread = _Z * math.sqrt(right * (total - right) / total + _Z**2 / 4)
    return max(0.0, (centre - spread) / (total + _Z**2)), min(1.0, (centre + spread) / (total + _Z**2))


def sign_test(wins: int, losses: int) -> float:
    """The exact two-sided p-value that wins and losses are equally likely: McNemar's test on paired answers."""
    tail = sum(math.comb(wins + losses, count) for count in range(min(wins, losses) + 1))
    return min(1.0, 2 * tail / (1 << (wins + losses)))
