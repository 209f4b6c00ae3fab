"""A PyTorch model as a problem: eight agents learn to tell a disc from its surroundings, each from one sector."""

from typing import Optional

import numpy as np
import torch
from numpy.typing import NDArray
from torch.nn.utils import parameters_to_vector, vector_to_parameters

import gossipgrid as gg

Array = NDArray[np.float64]


class Disc(gg.Problem):
    """A small network on points in the plane, which are dealt out by their angle."""

    hidden = 16
    rows = 200
    batch = 32

    sampled = True
    measures = {"test_loss": "min", "test_accuracy": "max"}
    flops = 2e6  # PyTorch's overhead, rather than arithmetic
    measure_cost = 2

    def draw(self, count: int, first_angle: float, last_angle: float) -> tuple[torch.Tensor, torch.Tensor]:
        radius, angle = self.random.uniform(0, 2, count), self.random.uniform(first_angle, last_angle, count)
        points = radius[:, None] * np.column_stack([np.cos(angle), np.sin(angle)])
        return torch.from_numpy(points), torch.from_numpy((radius > 1).astype(np.int64))

    def setup(self) -> Array:
        torch.manual_seed(self.seed)
        self.model = torch.nn.Sequential(torch.nn.Linear(2, self.hidden), torch.nn.ReLU(),
                                         torch.nn.Linear(self.hidden, 2)).double()
        borders = np.linspace(0, 2 * np.pi, self.agents + 1)
        self.shards = [self.draw(self.rows, borders[i], borders[i + 1]) for i in range(self.agents)]
        self.test = self.draw(500, 0, 2 * np.pi)
        return np.asarray(parameters_to_vector(self.model.parameters()).detach())

    def predict(self, x: Array, points: torch.Tensor) -> torch.Tensor:
        vector_to_parameters(torch.tensor(x), self.model.parameters())
        return self.model(points)

    def gradient(self, agent: int, x: Array) -> Optional[Array]:
        points, labels = self.shards[agent]
        batch = torch.from_numpy(self.random.integers(self.rows, size=self.batch))
        loss = torch.nn.functional.cross_entropy(self.predict(x, points[batch]), labels[batch])
        return np.asarray(parameters_to_vector(torch.autograd.grad(loss, list(self.model.parameters()))))

    def measure(self, agent: int, x: Array) -> dict[str, float]:
        points, labels = self.test
        with torch.no_grad():
            scores = self.predict(x, points)
        return {"test_loss": float(torch.nn.functional.cross_entropy(scores, labels)),
                "test_accuracy": float((scores.argmax(1) == labels).double().mean())}


if __name__ == "__main__":
    print(gg.run({"topology": {"agents": 8}, "problem": Disc, "algorithm": {"kind": "gossip", "step": 0.3},
                  "stop": {"accuracy": 0.9, "rounds": 1000}, "sweep": {"topology.kind": ["ring", "complete"]}}))
