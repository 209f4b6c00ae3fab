"""Rollout steps per CPU second: gossipgrid against the same estimator in batched NumPy and in Numba.

A step is one step of one path of one block. The rivals get what gossipgrid has: single precision, the closed loop
multiplied out, a pair stepped as its midpoint and its deviation, and the baseline of src/problems/lqr/baseline.h where
gossipgrid fits one. They also use NumPy's fastest generator, and skip the curvature and the factor of the noise's
covariance. gossipgrid is timed as a whole command, network included.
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
LAGS, GROUP, RIDGE = 6, 16, 1e-4
PAD = LAGS - 1  # steps of zeros before the explorations, and of room after the states
DISCOUNTS = DISCOUNT ** np.arange(HORIZON, dtype=np.float32)


class Loops(NamedTuple):
    """One closed loop per agent and block: x' = F x + B e + w, and the cost is x'W x + 2 x'V e + e'R e."""

    F: np.ndarray
    B: np.ndarray
    W: np.ndarray
    V: np.ndarray


Estimator = Callable[[Loops, np.random.Generator], np.ndarray]


def has_baseline(loops: Loops) -> bool:
    return GROUP * HORIZON >= 2 * LAGS * loops.B[0].size


def draw(loops: Loops, random: np.random.Generator, pairs: int) -> tuple[np.ndarray, np.ndarray]:
    """The process noise and the explorations, by loop, step, entry and pair."""
    count, d, m = loops.B.shape
    x, e = (np.zeros((count, HORIZON + PAD, size, pairs), np.float32) for size in (d, m))
    for c in range(count):
        random.standard_normal(dtype=np.float32, out=x[c, :HORIZON])
        random.standard_normal(dtype=np.float32, out=e[c, PAD:])
    return x, e


def roll(loops: Loops, x: np.ndarray, e: np.ndarray) -> np.ndarray:
    """Turns the noise in x into states, and returns each step's (c+ - c-) / (4 sigma)."""
    count, d, m = loops.B.shape
    stacked = np.block([[loops.F, loops.B], [loops.W, loops.V]])
    given = np.zeros((count, d + m, x.shape[-1]), np.float32)
    slopes = np.empty((count, HORIZON, x.shape[-1]), np.float32)
    for t in range(HORIZON):
        if t:
            x[:, t] += loops.F @ x[:, t - 1]
        given[:, d:] = e[:, PAD + t]
        result = stacked @ given
        np.einsum("cip,cip->cp", x[:, t], result[:, d:], out=slopes[:, t])
        given[:, :d] = result[:, :d]
    return slopes


def fit(x: np.ndarray, e: np.ndarray, slopes: np.ndarray) -> np.ndarray:
    """The gains by loop, lag, input and state."""
    count, _, d, _ = x.shape
    m, samples = e.shape[2], HORIZON * GROUP
    states = x[:, :HORIZON].swapaxes(1, 2).reshape(count, d, samples)
    explored = e.swapaxes(1, 2).reshape(count, m, -1)
    priced = (states * slopes.reshape(count, 1, samples)).swapaxes(1, 2)
    inverse = np.linalg.inv(states @ states.swapaxes(1, 2) * (1 + RIDGE * np.eye(d, dtype=np.float32)))
    cross = np.stack([explored[..., (PAD - lag) * GROUP :][..., :samples] @ priced for lag in range(LAGS)], axis=1)
    gains = cross @ inverse[:, None]
    chance = m * (priced.swapaxes(1, 2) @ priced * inverse).sum(axis=(1, 2))
    return gains * np.maximum(0, 1 - chance[:, None] / (gains * cross).sum(axis=(2, 3)))[..., None, None]


def windows(series: np.ndarray) -> np.ndarray:
    """Each step's entries stacked on those of the next PAD steps, without a copy."""
    count, _, size, pairs = series.shape
    return np.lib.stride_tricks.as_strided(series, (count, HORIZON, LAGS * size, pairs), series.strides)


def filters(gains: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The gains as matrices for a window of explorations, and for a window of states."""
    count, _, m, d = gains.shape
    behind = gains[:, ::-1].transpose(0, 3, 1, 2).reshape(count, d, LAGS * m)
    ahead = (gains * DISCOUNTS[:LAGS, None, None]).swapaxes(1, 2).reshape(count, m, LAGS * d)
    return np.ascontiguousarray(behind), np.ascontiguousarray(ahead)


def total(x: np.ndarray, e: np.ndarray, slopes: np.ndarray, gains: np.ndarray | None, each: bool) -> np.ndarray:
    """Half the sum of the pairs' samples, or half of each one."""
    states = x[:, :HORIZON]
    if gains is not None:
        behind, ahead = filters(gains)
        slopes = slopes - np.einsum("ctip,ctip->ctp", states, behind[:, None] @ windows(e))
    scores = e[:, PAD:] * np.cumsum((slopes * DISCOUNTS[:, None])[:, ::-1], axis=1)[:, ::-1, None]
    if gains is not None:
        scores += (ahead[:, None] * DISCOUNTS[:, None, None]) @ windows(x)
    return np.einsum("ctip,ctjp->cijp", scores, states) if each else (scores @ states.swapaxes(2, 3)).sum(axis=1)


@numba.njit(fastmath=True)
def roll_compiled(loops: Loops, states: np.ndarray, explorations: np.ndarray) -> np.ndarray:
    """The products go to BLAS, which beats Numba's own loops; the rest is fused, and stays in the cache."""
    F, B, W, V = loops
    count, d, m = B.shape
    pairs = states.shape[-1]
    slopes = np.zeros((count, HORIZON, pairs), np.float32)
    result, moved = np.empty((2 * d, pairs), np.float32), np.empty((d, pairs), np.float32)
    for c in range(count):
        x, e, y = states[c], explorations[c], slopes[c]
        stacked = np.vstack((np.hstack((F[c], B[c])), np.hstack((W[c], V[c]))))
        given = np.zeros((d + m, pairs), np.float32)
        for t in range(HORIZON):
            for i in range(m):
                for p in range(pairs):
                    given[d + i, p] = e[PAD + t, i, p]
            np.dot(stacked, given, result)
            np.dot(F[c], x[t], moved)
            for i in range(d):
                for p in range(pairs):
                    y[t, p] += x[t, i, p] * result[d + i, p]
                for p in range(pairs):
                    given[i, p] = result[i, p]
                for p in range(pairs if t + 1 < HORIZON else 0):
                    x[t + 1, i, p] += moved[i, p]
    return slopes


@numba.njit(fastmath=True)
def add_up(
    states: np.ndarray,
    explorations: np.ndarray,
    slopes: np.ndarray,
    behind: np.ndarray | None,
    ahead: np.ndarray | None,
    each: bool,
) -> np.ndarray:
    count, _, d, pairs = states.shape
    m = explorations.shape[2]
    gradients, term = np.zeros((count, m, d, pairs if each else 1), np.float32), np.empty((m, d), np.float32)
    predicted, scores = np.empty((d, pairs), np.float32), np.empty((m, pairs), np.float32)
    for c in range(count):
        x, e, to_go = states[c], explorations[c], np.zeros(pairs, np.float32)
        for t in range(HORIZON - 1, -1, -1):
            for p in range(pairs):
                to_go[p] = slopes[c, t, p] + np.float32(DISCOUNT) * to_go[p]
            if behind is not None and ahead is not None:
                np.dot(behind[c], e[t : t + LAGS].reshape(LAGS * m, pairs), predicted)
                np.dot(ahead[c], x[t : t + LAGS].reshape(LAGS * d, pairs), scores)
                for i in range(d):
                    for p in range(pairs):
                        to_go[p] -= x[t, i, p] * predicted[i, p]
            else:
                scores[:] = 0
            for i in range(m):
                for p in range(pairs):
                    scores[i, p] = DISCOUNTS[t] * (scores[i, p] + to_go[p] * e[PAD + t, i, p])
            if not each:
                np.dot(scores, x[t].T, term)
            for i in range(m):
                for j in range(d):
                    if each:
                        for p in range(pairs):
                            gradients[c, i, j, p] += scores[i, p] * x[t, j, p]
                    else:
                        gradients[c, i, j, 0] += term[i, j]
    return gradients


def total_compiled(
    x: np.ndarray, e: np.ndarray, slopes: np.ndarray, gains: np.ndarray | None, each: bool
) -> np.ndarray:
    sums = add_up(x, e, slopes, *((None, None) if gains is None else filters(gains)), each)
    return sums if each else sums[..., 0]


def baseline_of(part: tuple[np.ndarray, ...], adder: Callable[..., np.ndarray]) -> np.ndarray:
    """Gains from the first GROUP pairs, faded out where they do not clearly lower those pairs' variance."""
    group = [np.ascontiguousarray(series[..., :GROUP]) for series in part]
    gains = fit(*group)
    without, within = (adder(*group, tried, True).var(axis=-1).sum(axis=(1, 2)) for tried in (None, gains))
    return gains * np.clip(2 * (without / within - 1), 0, 1)[:, None, None, None]


def estimate(
    loops: Loops, random: np.random.Generator, roller: Callable[..., np.ndarray], adder: Callable[..., np.ndarray]
) -> np.ndarray:
    """The first GROUP pairs and the others each use the baseline that was fitted to the opposite part."""
    fitted = has_baseline(loops)
    draws = [draw(loops, random, pairs) for pairs in ((GROUP, PAIRS - GROUP) if fitted else (PAIRS,))]
    parts = [(x, e, roller(loops, x, e)) for x, e in draws]
    gains = [baseline_of(part, adder) if fitted else None for part in reversed(parts)]
    return np.sum([adder(*part, gain, False) for part, gain in zip(parts, gains)], axis=0) * (2 / PAIRS)


def with_numpy(loops: Loops, random: np.random.Generator) -> np.ndarray:
    return estimate(loops, random, roll, total)


def with_numba(loops: Loops, random: np.random.Generator) -> np.ndarray:
    """NumPy draws the Gaussians, since Numba's own generator is slower, and fits the baseline in a few products."""
    return estimate(loops, random, roll_compiled, total_compiled)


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
        "algorithm": {"tuning": "formula"},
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
