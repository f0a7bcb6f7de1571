"""Random numbers that are the same in every version of Python, unlike those of `random`."""

from __future__ import annotations

from typing import Any

_MASK = (1 << 64) - 1


class Random:
    """SplitMix64, as in the C++ kit."""

    def __init__(self, seed: int) -> None:
        self._state = seed

    def bits(self) -> int:
        mixed = self._state = (self._state + 0x9E3779B97F4A7C15) & _MASK
        mixed = ((mixed ^ (mixed >> 30)) * 0xBF58476D1CE4E5B9) & _MASK
        mixed = ((mixed ^ (mixed >> 27)) * 0x94D049BB133111EB) & _MASK
        return mixed ^ (mixed >> 31)

    def below(self, count: int) -> int:
        """From 0 to count - 1."""
        return (self.bits() * count) >> 64

    def between(self, low: int, high: int) -> int:
        """From `low` to `high`, both included."""
        return low + self.below(high - low + 1)

    def fraction(self) -> float:
        """From 0 up to, but not including, 1."""
        return (self.bits() >> 11) / (1 << 53)

    def shuffle(self, items: list[Any]) -> None:
        for left in range(len(items), 1, -1):
            other = self.below(left)
            items[left - 1], items[other] = items[other], items[left - 1]
