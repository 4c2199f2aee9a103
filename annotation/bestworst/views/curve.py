"""The line of reliability against judgments, measured in percent so that the chart fits any width."""

from dataclasses import dataclass
from itertools import pairwise
from math import floor


@dataclass(frozen=True)
class Point:
    judgments: int
    reliability: float
    x: float
    y: float


@dataclass(frozen=True)
class Curve:
    points: list[Point]
    levels: list[tuple[float, float]]  # reliabilities, each with its y
    target_y: float | None

    @property
    def segments(self) -> list[tuple[Point, Point]]:
        return list(pairwise(self.points))


def curve(history: list[tuple[int, float]], target: float | None) -> Curve:
    lowest = min(floor(5 * min(target or 1, *(value for _, value in history))), 4)

    def y(reliability: float) -> float:
        return 100 * (1 - reliability) / (1 - lowest / 5)

    points = [Point(count, value, 100 * count / history[-1][0], y(value)) for count, value in history]
    levels = [(fifth / 5, y(fifth / 5)) for fifth in range(lowest, 6)]
    return Curve(points, levels, y(target) if target else None)
