"""Choices that a seed decides. They rest on SHA-256 alone, so no host or release changes them."""

import hashlib
import json
from collections.abc import Sequence


class Dice:
    def __init__(self, *seed: str | int) -> None:
        self._seed, self._rolls = json.dumps(seed), 0
        self._chance = 0

    def pick[Option](self, options: Sequence[Option]) -> Option:
        """The next digit of a large random number, in the base that the options need."""
        while self._chance < 2**64:
            self._rolls += 1
            digest = hashlib.sha256(f"{self._seed} {self._rolls}".encode()).digest()
            self._chance = int.from_bytes(digest)
        self._chance, digit = divmod(self._chance, len(options))
        return options[digit]

    def deal[Option](self, options: Sequence[Option], count: int) -> list[Option]:
        """So many different options."""
        left = list(options)
        return [left.pop(self.pick(range(len(left)))) for _ in range(count)]
