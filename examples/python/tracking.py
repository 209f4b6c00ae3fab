"""Gradient tracking as a Python class. Run this file, or give it to the command:

    gossipgrid run scenarios/demo.yaml --plugin examples/python/tracking.py --set algorithm.kind=Tracking
"""

import numpy as np
from numpy.typing import NDArray

import gossipgrid as gg


class Tracking(gg.Algorithm):
    """Steps along y, each agent's estimate of the team's mean gradient."""

    step = 0.01
    vectors = 2
    needs = ("doubly-stochastic",)

    def start(self) -> None:
        self.y = self.last = np.zeros_like(self.x)

    def compute(self) -> tuple[NDArray[np.float64], ...]:
        gradient = self.gradient(self.x)
        self.y, self.last = self.y + gradient - self.last, gradient
        return self.x, self.y

    def finish(self) -> None:
        x, y = self.mix()
        self.x, self.y = x - self.step * self.y, y


if __name__ == "__main__":
    print(gg.run({"topology": {"kind": "grid", "agents": 9}, "problem": {"kind": "least-squares"}, "repeats": 6,
                  "sweep": {"algorithm": [Tracking, {"kind": "gradient-tracking", "step": 0.01}]}}))
