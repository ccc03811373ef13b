import statistics
from collections.abc import Sequence
from dataclasses import dataclass


def p95(values: Sequence[float]) -> float:
    return statistics.quantiles(values, n=20, method="inclusive")[-1]


def growth(samples: Sequence[float]) -> float:
    """From the second tenth of the samples to the last."""
    tenth = len(samples) // 10
    return statistics.median(samples[-tenth:]) - statistics.median(samples[tenth : 2 * tenth])


@dataclass(frozen=True)
class Row:
    measure: str
    value: float
    unit: str
    at_most: float | None = None
    detail: str = ""

    def __str__(self) -> str:
        is_fine = abs(self.value) < 10 and not isinstance(self.value, int)
        value = f"{self.value:.2f}" if is_fine else f"{self.value:.0f}"
        result = f"{value}{self.unit}" + (f" ({self.detail})" if self.detail else "")
        if self.at_most is None:
            return f"| {self.measure} | {result} | | |"
        met = "yes" if self.value <= self.at_most else "NO"
        return f"| {self.measure} | {result} | {self.at_most:g}{self.unit} | {met} |"


@dataclass(frozen=True)
class Text:
    """A result that is not one number."""

    measure: str
    result: str

    def __str__(self) -> str:
        return f"| {self.measure} | {self.result} | | |"
