"""Rollout steps per CPU second: gossipgrid against the same estimator in batched NumPy and in Numba.

A step is one step of one path of one block. The rivals get what gossipgrid has: single precision, the closed loop
multiplied out, and a pair stepped as its midpoint and its deviation. They also use NumPy's fastest generator, and skip
the curvature and the factor of the noise's covariance. gossipgrid is timed as a whole command, network included.
"""

import os
import time
from typing import Callable, NamedTuple
from unittest import mock

import numba
import numpy as np
import scipy.linalg
from common import print_table, time_run

AGENTS, BLOCKS, PATHS, PAIRS, HORIZON, DISCOUNT = 25, 2, 200, 96, 60, 0.9
STEPS_PER_ROUND = AGENTS * BLOCKS * PATHS * HORIZON


class Loops(NamedTuple):
    """One closed loop per agent and block: x' = F x + B e + w, and the cost is x'W x + 2 x'V e + e'R e."""

    F: np.ndarray
    B: np.ndarray
    W: np.ndarray
    V: np.ndarray


Estimator = Callable[[Loops, np.random.Generator], np.ndarray]


def with_numpy(loops: Loops, random: np.random.Generator) -> np.ndarray:
    count, d, m = loops.B.shape
    stacked = np.block([[loops.F, loops.B], [loops.W, loops.V]])
    x = random.standard_normal((HORIZON + 1, count, d, PAIRS), np.float32)
    e = random.standard_normal((HORIZON, count, m, PAIRS), np.float32)
    given = np.zeros((count, d + m, PAIRS), np.float32)
    slopes = np.empty((HORIZON, count, PAIRS), np.float32)
    for t in range(HORIZON):
        given[:, d:] = e[t]
        result = stacked @ given
        np.einsum("cip,cip->cp", x[t], result[:, d:], out=slopes[t])
        given[:, :d] = result[:, :d]
        x[t + 1] += loops.F @ x[t]
    slopes *= (DISCOUNT ** np.arange(HORIZON, dtype=np.float32))[:, None, None]
    e *= np.cumsum(slopes[::-1], axis=0)[::-1, :, None, :]
    return (e @ x[:-1].swapaxes(2, 3)).sum(axis=0) * (2 / PAIRS)


@numba.njit(fastmath=True)
def roll_compiled(
    F: np.ndarray, B: np.ndarray, W: np.ndarray, V: np.ndarray, noises: np.ndarray, explorations: np.ndarray
) -> np.ndarray:
    """The products go to BLAS, which beats Numba's own loops; the rest is fused, and stays in the cache."""
    count, d, m = B.shape
    gradients = np.zeros((count, m, d), np.float32)
    slopes = np.empty((HORIZON, PAIRS), np.float32)
    result, moved = np.empty((2 * d, PAIRS), np.float32), np.empty((d, PAIRS), np.float32)
    term = np.empty((m, d), np.float32)
    for c in range(count):
        x, e = noises[c], explorations[c]
        stacked = np.vstack((np.hstack((F[c], B[c])), np.hstack((W[c], V[c]))))
        given = np.zeros((d + m, PAIRS), np.float32)
        slopes[:] = 0
        for t in range(HORIZON):
            weight = np.float32(DISCOUNT**t)
            for i in range(m):
                for p in range(PAIRS):
                    given[d + i, p] = e[t, i, p]
            np.dot(stacked, given, result)
            np.dot(F[c], x[t], moved)
            for i in range(d):
                for p in range(PAIRS):
                    slopes[t, p] += weight * x[t, i, p] * result[d + i, p]
                for p in range(PAIRS):
                    given[i, p] = result[i, p]
                for p in range(PAIRS):
                    x[t + 1, i, p] += moved[i, p]
        to_go = np.zeros(PAIRS, np.float32)
        for t in range(HORIZON - 1, -1, -1):
            for p in range(PAIRS):
                to_go[p] += slopes[t, p]
            for i in range(m):
                for p in range(PAIRS):
                    e[t, i, p] *= to_go[p]
            gradients[c] += np.dot(e[t], x[t].T, term)
    return gradients * np.float32(2 / PAIRS)


def with_numba(loops: Loops, random: np.random.Generator) -> np.ndarray:
    """NumPy draws the Gaussians, since Numba's own generator is slower."""
    count, d, m = loops.B.shape
    noises = random.standard_normal((count, HORIZON + 1, d, PAIRS), np.float32)
    return roll_compiled(*loops, noises, random.standard_normal((count, HORIZON, m, PAIRS), np.float32))


def make_system(d: int) -> tuple[Loops, np.ndarray]:
    """Equal loops with Q = R = I, and their exact gradient."""
    random = np.random.default_rng(d)
    F, B, K = (scale * random.standard_normal((d, d)) / np.sqrt(d) for scale in (0.4, 1, 0.5))
    W = np.eye(d) + K.T @ K
    P = scipy.linalg.solve_discrete_lyapunov(np.sqrt(DISCOUNT) * F.T, W)
    S = scipy.linalg.solve_discrete_lyapunov(np.sqrt(DISCOUNT) * F, np.eye(d) / (1 - DISCOUNT))
    loops = Loops(*(np.tile(a, (AGENTS * BLOCKS, 1, 1)).astype(np.float32) for a in (F, B, W, K.T)))
    return loops, 2 * (K + DISCOUNT * B.T @ P @ F) @ S


def rival_rate(estimator: Estimator, d: int) -> float:
    """The best of several rounds, after checking that they estimate the gradient."""
    loops, exact = make_system(d)
    random = np.random.Generator(np.random.SFC64(1))
    times, estimates = [], []
    for _ in range(10):
        start = time.process_time()
        estimates.append(estimator(loops, random).mean(axis=0))
        times.append(time.process_time() - start)
    if np.linalg.norm(np.mean(estimates, axis=0) - exact) > 0.25 * np.linalg.norm(exact):
        raise RuntimeError(f"{estimator.__name__} misses the gradient at d = {d}")
    return STEPS_PER_ROUND / min(times)


def own_rate(d: int, isa: str) -> float:
    scenario = {
        "problem": {"gradient": "reinforce", "states": d, "paths": PATHS, "horizon": HORIZON},
        "topology": {"agents": AGENTS},
        "stop": {"error": "none", "rounds": 8000 // d**2 + 30},
    }
    with mock.patch.dict(os.environ, GOSSIPGRID_ISA=isa):
        timed = time_run(scenario, tries=2)
    return timed.result["rounds"] * STEPS_PER_ROUND / timed.cpu_s


def measure(d: int, target: str) -> list[object]:
    rates = [own_rate(d, isa) for isa in ("best", "avx2", "base")]
    rivals = [rival_rate(estimator, d) for estimator in (with_numpy, with_numba)]
    ratios = [f"{rates[0] / rate:.1f}x" for rate in rivals]
    return [d, *(f"{rate / 1e6:.1f}" for rate in rates + rivals), *ratios, target]


def main() -> None:
    print_table(
        "Millions of rollout steps per CPU second",
        ("d", "gossipgrid", "held to AVX2", "held to SSE2", "NumPy", "Numba", "over NumPy", "over Numba", "target"),
        (measure(d, target) for d, target in ((3, "10x and 3x"), (5, "10x and 3x"), (20, "2x both"))),
    )
