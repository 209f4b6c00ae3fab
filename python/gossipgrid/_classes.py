"""The classes from which users derive their own algorithms and problems."""

import ctypes
from dataclasses import dataclass
from typing import Any, ClassVar, Mapping, Optional, Sequence, Union

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._library import lib, quick

Array = NDArray[np.float64]
Message = Union[ArrayLike, tuple[ArrayLike, ...]]

_ROUND, _EXCHANGE, _WEIGHTS, _FRESH, _ALIVE, _SEND = range(6)
_ALGORITHM_STREAM, _PROBLEM_STREAM, _NOISE_STREAM = range(3)
_take_gradient, _take_mix = quick.gg_python_gradient, quick.gg_python_mix


def view(address: int, count: int, dtype: Any = np.float64, writable: bool = True) -> NDArray[Any]:
    """An array over the simulator's own memory."""
    size = count * np.dtype(dtype).itemsize
    memory: Any = (ctypes.c_char * size).from_address(address) if size else bytearray()
    array: NDArray[Any] = np.frombuffer(memory, dtype)
    array.flags.writeable = writable
    return array


@dataclass(frozen=True)
class Tuned:
    """The default of a positive key of an algorithm, such as a step size, that pilot runs tune around `guess`."""

    guess: float


class Algorithm:
    """One agent's part of an algorithm. Each agent is an instance, and keeps its state in attributes of your choice.

    In every round an agent calls `compute`, sends what that returns, waits as the scenario's schedule says, and calls
    `finish`. Class attributes that are numbers, flags, texts or `Tuned` become keys of the scenario's `algorithm`
    section, with those values as their defaults:

        class Descent(gg.Algorithm):
            step = 0.05

            def compute(self):
                return self.x - self.step * self.gradient(self.x)

            def finish(self):
                self.x = self.mix()
    """

    name: ClassVar[str]
    """Its `kind` in scenarios and results; by default the name of the class."""
    vectors: ClassVar[int] = 1
    """The vectors of the problem's size in a message."""
    scalars: ClassVar[int] = 0
    """The further numbers in a message. With any, messages are flat arrays."""
    gradients: ClassVar[int] = 1
    """The gradients that a round takes, each of which costs one compute time."""
    exchanges: ClassVar[int] = 1
    """How often `compute` is called and a message is sent in one round."""
    needs: ClassVar[Sequence[str]] = ("mixing",)
    """Any of "mixing", "doubly-stochastic", "symmetric", "undirected" and "fixed-graph"."""
    traits: ClassVar[Sequence[str]] = ()
    """"loss" and "asynchrony" if its theory covers them; "every-message" to receive even overtaken messages."""
    diminishing: ClassVar[bool] = False
    """Whether its steps shrink, so that a noisy plateau is not a stall."""

    id: int
    """The agent's number."""
    agents: int
    """The size of the team."""
    senders: NDArray[np.int32]
    """The agents that it hears from. A *slot* is a position in this array, or in `recipients`."""
    recipients: NDArray[np.int32]
    message: Array
    """What it sent last. With several `vectors` it has a row for each."""
    inbox: Array
    """Per sender, the latest message; zeros before the first. It changes as messages arrive."""

    def _bind(self, address: int, facts: Mapping[str, Any]) -> None:
        size, numbers, degree = facts["size"], facts["numbers"], facts["in_degree"]
        shape = (self.vectors, size) if self.vectors > 1 and not self.scalars else (numbers,)
        self.id, self.agents = facts["id"], facts["agents"]
        self.senders = view(facts["senders"], degree, np.int32, False)
        self.recipients = view(facts["recipients"], facts["out_degree"], np.int32, False)
        self.message = view(facts["message"], numbers).reshape(shape)
        # Each sender's record ends with a flag of the simulator's.
        records = view(facts["inbox"], degree * (numbers + 1), writable=False).reshape(degree, numbers + 1)
        self.inbox = records[:, :numbers].reshape(degree, *shape)
        self._gg_agent = ctypes.c_void_p(address)
        self._gg_seed: int = facts["seed"]
        self._gg_x, self._gg_point = view(facts["x"], size), view(facts["point"], size)
        self._gg_gradient = view(facts["result"], size)
        self._gg_result = view(facts["result"], numbers).reshape(shape)
        self._gg_mixes = bool({"mixing", "doubly-stochastic", "symmetric"} & set(self.needs))
        self._gg_views: dict[tuple[int, int], NDArray[Any]] = {}
        self._gg_random: Optional[np.random.Generator] = None
        vars(self).update(facts["settings"])

    def _field(self, field: int, count: int, dtype: Any) -> NDArray[Any]:
        key = field, lib.gg_python_agent_field(self._gg_agent, field)
        if key not in self._gg_views:
            self._gg_views[key] = view(key[1], count, dtype, field == _SEND)
        return self._gg_views[key]

    def _require_mixing(self) -> None:
        if not self._gg_mixes:
            raise TypeError(f'{type(self).__name__} has no mixing weights; add "mixing" to its needs')

    @property
    def x(self) -> Array:
        """The agent's estimate, which is what gets measured. It is a view, so copy it to keep an old value."""
        return self._gg_x

    @x.setter
    def x(self, value: ArrayLike) -> None:
        self._gg_x[...] = value

    @property
    def round(self) -> int:
        """The round under way, from 1."""
        return int(lib.gg_python_agent_field(self._gg_agent, _ROUND))

    @property
    def exchange(self) -> int:
        """The exchange under way within the round, from 0."""
        return int(lib.gg_python_agent_field(self._gg_agent, _EXCHANGE))

    @property
    def weights(self) -> Array:
        """Per sender, this round's mixing weight."""
        self._require_mixing()
        return self._field(_WEIGHTS, len(self.senders), np.float64)

    @property
    def self_weight(self) -> float:
        """This round's mixing weight of the agent itself."""
        self._require_mixing()
        return float(lib.gg_python_self_weight(self._gg_agent))

    @property
    def fresh(self) -> NDArray[np.bool_]:
        """Per sender, whether it was heard since the last `compute`."""
        return self._field(_FRESH, len(self.senders), np.bool_)

    @property
    def alive(self) -> NDArray[np.bool_]:
        """Per sender, whether it is not judged dead."""
        return self._field(_ALIVE, len(self.senders), np.bool_)

    @property
    def send(self) -> NDArray[np.bool_]:
        """Per recipient, whether it gets this message. `compute` may clear entries."""
        return self._field(_SEND, len(self.recipients), np.bool_)

    @property
    def random(self) -> "np.random.Generator":
        """The agent's own random numbers, which follow from the run's seed."""
        if self._gg_random is None:
            self._gg_random = np.random.default_rng([_ALGORITHM_STREAM, self._gg_seed, self.id])
        return self._gg_random

    def gradient(self, x: ArrayLike) -> Array:
        """The gradient of the agent's own cost at `x`, as a new array."""
        self._gg_point[...] = x
        _take_gradient(self._gg_agent)
        return self._gg_gradient.copy()

    def mix(self) -> Array:
        """The weighted mean of `message` and `inbox`, as a new array. The key `missing` says what replaces a gap."""
        if not self._gg_mixes:
            self._require_mixing()
        _take_mix(self._gg_agent)
        return self._gg_result.copy()

    def start(self) -> None:
        """Sets up the agent's state, before the first round and after a restart that lost it."""

    def compute(self) -> Optional[Message]:
        """Does the round's local work, and returns the message: an array, a tuple of its parts, or None for `x`."""
        raise NotImplementedError

    def write(self, slot: int) -> Message:
        """Returns the message for one recipient. Define it only if recipients get different ones."""
        return self.message

    def receive(self, slot: int, message: Array) -> None:
        """Takes in one message, which is already in the inbox. Define it only if you need each as it comes."""

    def finish(self) -> None:
        """Ends the round, after the wait."""

    def neighbour_changed(self, slot: int) -> None:
        """A sender was judged dead, or was heard again; `alive` says which."""


class Problem:
    """The agents' costs. Define `setup` and `gradient`, and to judge the agents `cost` and `optimum`, or `measure`.

    Class attributes that are numbers, flags or texts become keys of the scenario's `problem` section. A scenario may
    also name an instance, of which each run gets a shallow copy. The points `x` are read-only and last for one call.
    """

    name: ClassVar[str]
    """Its `kind` in scenarios and results; by default the name of the class."""
    sampled: ClassVar[bool] = False
    """Whether gradients are noisy."""
    measures: ClassVar[Mapping[str, str]] = {}
    """The names of what `measure` returns, each with "min" or "max" for what is better. The last one ranks runs."""
    flops: ClassVar[float] = 1e5
    """About the work in one gradient. It limits the pilot runs, and is what `compute.time: auto` charges."""
    measure_cost: ClassVar[int] = 0
    """How many gradients one `measure` costs. Costly measures are taken less often than every round."""

    agents: int
    """The size of the team."""
    seed: int
    """The problem's seed."""

    def _bind(self, address: int, facts: Mapping[str, Any]) -> None:
        self.agents, self.seed = facts["agents"], facts["seed"]
        self._gg_problem = address
        self._gg_noise_seed: int = facts["noise_seed"]
        self._gg_agent: Optional[int] = None  # whose gradient is being taken
        self._gg_random: Optional[np.random.Generator] = None
        self._gg_team: tuple[list[tuple[int, float]], float] = [], 0.0
        vars(self).update(facts["settings"])

    @property
    def random(self) -> "np.random.Generator":
        """In `setup`, numbers that follow from the problem's seed; in `gradient`, the noise of that one gradient."""
        if self._gg_random is None:
            self._gg_random = np.random.default_rng(
                [_PROBLEM_STREAM, self.seed] if self._gg_agent is None else
                [_NOISE_STREAM, self._gg_noise_seed, self._gg_agent, lib.gg_python_draw(self._gg_problem)])
        return self._gg_random

    def setup(self) -> ArrayLike:
        """Prepares one run, and returns the point at which all agents start."""
        raise NotImplementedError

    def gradient(self, agent: int, x: Array) -> Optional[ArrayLike]:
        """The gradient of an agent's cost, or None where that cost is infinite."""
        raise NotImplementedError

    def cost(self, agent: int, x: Array) -> float:
        """An agent's cost."""
        raise NotImplementedError

    def optimum(self, weights: Array) -> Optional[ArrayLike]:
        """The point that minimises the sum of the weighted costs, or None. Agents that are down have no weight."""
        raise NotImplementedError

    def gap(self, x: Array) -> float:
        """The team's cost at `x` less its minimum, for the latest `optimum`. A closed form saves many calls."""
        members, minimum = self._gg_team
        return max(0.0, sum(weight * self.cost(agent, x) for agent, weight in members) - minimum)

    def measure(self, agent: int, x: Array) -> Mapping[str, float]:
        """The `measures` at an agent's point."""
        raise NotImplementedError
