"""Generated data for regression: a known function of one input, plus noise."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from knn_core.arrays import Floats
from knn_core.data.randomness import gaussians, uniforms

REACH = 3.0  # inputs are spread evenly from −REACH to REACH
FUNCTIONS: dict[str, Callable[[Floats], Floats]] = {
    "wave": lambda x: 1.2 * np.sin(1.6 * x) + 0.15 * x,
    "line": lambda x: 0.5 * x,
    "jump": lambda x: np.where(x < 0, -1.0, 1.0),
}


@dataclass(frozen=True)
class NoisyFunction:
    name: str
    noise: float  # a standard deviation
    seed: int = 0

    def truth(self, x: Floats) -> Floats:
        return FUNCTIONS[self.name](x)

    def sample(self, n: int) -> tuple[Floats, Floats]:
        """Inputs, and their noisy numbers. A larger n extends the same sample."""
        x = REACH * (2 * uniforms(n, 1, self.seed, 4)[:, 0] - 1)
        return x, self.measure(x)

    def measure(self, x: Floats, draw: int = 0) -> Floats:
        """The numbers at these inputs. Each draw has noise of its own."""
        return self.truth(x) + self.noise * gaussians(uniforms(len(x), 2, self.seed, 5, draw))[:, 0]
