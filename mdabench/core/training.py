"""What a plugin sees of one fold, and the one cache that outlives a fold."""

from __future__ import annotations

import copy
import zlib
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, TypeVar, cast

import numpy as np

from mdabench.core.arrays import SIDES, Indices, Matrix, Side, digest, frozen
from mdabench.core.dataset import Dataset, SideInformation
from mdabench.core.errors import InputError, MissingInformation, PluginError, unknown_name
from mdabench.core.interfaces import RowShortcut, Similarity

T = TypeVar("T")
Key = tuple[Hashable, ...]
"""(name, side) for a similarity; (name, side, function, arguments) for something derived from it."""


@dataclass
class Preset:
    """Which similarity serves as `mirna_similarity`, and which as `disease_similarity`."""

    mirna: str = "functional"
    disease: str = "semantic"
    leaky: bool = False
    """Allows matrices that were computed from test pairs, and marks the results."""
    params: dict[str, Any] = field(default_factory=dict)
    """Similarity name -> its parameters, where they are not the defaults."""


@dataclass(eq=False)
class Context:
    """All that the folds of a run share. It holds no pairs, so nothing cached in it can leak one."""

    mirnas: Sequence[str]
    diseases: Sequence[str]
    side_information: SideInformation
    similarities: Mapping[str, Similarity]
    preset: Preset
    cache: dict[Key, Any] = field(default_factory=dict)

    @classmethod
    def of(cls, dataset: Dataset, similarities: Mapping[str, Similarity], preset: Preset) -> Context:
        side_information = dataset.side_information.read_only(with_leaky=preset.leaky)
        return cls(dataset.mirnas, dataset.diseases, side_information, similarities, preset)

    def __setstate__(self, state: dict[str, Any]) -> None:
        # Arrays come out of a pickle writable.
        vars(self).update(state)
        self.side_information = self.side_information.read_only(with_leaky=True)
        _lock(tuple(self.cache.values()))

    def forget_derived(self) -> None:
        """Keep only the similarities, so that memory does not grow through a sweep."""
        self.cache = {key: value for key, value in self.cache.items() if len(key) == 2}

    def checksums(self) -> dict[Key, int]:
        """Of the cached matrices: compiled code can write to an array that NumPy calls read-only."""
        return {
            (*key, place): zlib.crc32(np.ascontiguousarray(leaf).data)
            for key, value in self.cache.items()
            for place, leaf in enumerate(_leaves(value))
            if isinstance(leaf, np.ndarray)
        }


@dataclass(frozen=True, eq=False)
class Training:
    """One fold's training data. Read-only; similarities are computed on first use."""

    _associations: Matrix | None
    _context: Context
    _seed: int = 0
    _warnings: list[str] = field(default_factory=list)
    _cache: dict[Key, Any] = field(default_factory=dict, init=False)

    def __post_init__(self) -> None:
        if self._associations is not None:
            object.__setattr__(self, "_associations", frozen(self._associations))

    @property
    def associations(self) -> Matrix:
        """miRNAs x diseases: 1 for a training pair, 0 for an unknown or hidden one."""
        if self._associations is None:
            raise PluginError("a similarity with uses_associations = False asked for the associations")
        return self._associations

    @property
    def mirnas(self) -> Sequence[str]:
        return self._context.mirnas

    @property
    def diseases(self) -> Sequence[str]:
        return self._context.diseases

    @property
    def side_information(self) -> SideInformation:
        return self._context.side_information

    @property
    def mirna_similarity(self) -> Matrix:
        return self.similarity(self._context.preset.mirna, "mirna")

    @property
    def disease_similarity(self) -> Matrix:
        return self.similarity(self._context.preset.disease, "disease")

    @cached_property
    def fingerprint(self) -> str:
        """Identifies the training pairs."""
        return digest(np.packbits(self.associations > 0, axis=1))

    @cached_property
    def rng(self) -> np.random.Generator:
        """Seeded by the training pairs: a fold's number would tell which pair is hidden."""
        pairs = 0 if self._associations is None else int(self.fingerprint, 16)
        return np.random.default_rng([self._seed, pairs])

    def names(self, side: Side) -> Sequence[str]:
        return self.mirnas if side == "mirna" else self.diseases

    def profiles(self, side: Side) -> Matrix:
        """The associations with one row for each miRNA, or for each disease."""
        return self.associations if side == "mirna" else self.associations.T

    def without(self, rows: int | Indices, columns: int | Indices) -> Training:
        """This fold with more pairs hidden, and its similarities rebuilt."""
        associations = self.associations.copy()
        associations[rows, columns] = 0
        return replace(self, _associations=associations)

    def warn(self, message: str) -> None:
        """Put a few words, such as "did not converge", beside this run on the leaderboard."""
        self._warnings.append(str(message))

    @property
    def warnings(self) -> list[str]:
        return list(dict.fromkeys(self._warnings))

    def preset_name(self, side: Side) -> str:
        """The name of the similarity that serves as `mirna_similarity` or `disease_similarity`."""
        return self._context.preset.mirna if side == "mirna" else self._context.preset.disease

    def similarity(self, name: str, side: Side) -> Matrix:
        """Any registered similarity, from this fold's pairs."""
        plugin = self._plugin(side, name)
        cache = self._cache_for(plugin)
        if (name, side) not in cache:
            view = self if plugin.uses_associations else Training(None, self._context)
            matrix = frozen(replace(plugin).compute(view, side))
            size = len(self.names(side))
            if matrix.shape != (size, size):
                raise PluginError(f"similarity '{name}' returned shape {matrix.shape}, not {(size, size)}")
            if not np.isfinite(matrix).all():
                raise PluginError(f"similarity '{name}' returned NaN or infinity")
            cache[name, side] = matrix
        return cast(Matrix, cache[name, side])

    def has_similarity(self, name: str, side: Side) -> bool:
        """Whether the dataset holds what that similarity is computed from."""
        try:
            self.similarity(name, side)
        except MissingInformation:
            return False
        return True

    def derived(self, function: Callable[..., T], side: Side, *args: Hashable, name: str | None = None) -> T:
        """`function(similarity, *args)`, reused across folds if the similarity does not use the pairs.

        The similarity is the preset's for that side, unless `name` gives another.
        """
        if "<" in getattr(function, "__qualname__", "<") or hasattr(function, "__self__"):
            raise PluginError("derived() takes a module-level function: any other could hold a fold's pairs")
        name = name or self.preset_name(side)
        cache = self._cache_for(self._plugin(side, name))
        key = (name, side, function, args)
        if key not in cache:
            cache[key] = function(self.similarity(name, side), *args)
        # What cannot be locked, such as a list, is copied: a fold could write its pairs into it.
        shared_safely = _lock(cache[key]) or cache is self._cache
        return cast(T, cache[key] if shared_safely else copy.deepcopy(cache[key]))

    def is_fixed(self, side: Side) -> bool:
        """Whether the preset's similarity for that side is the same in every fold."""
        return not self._plugin(side, self.preset_name(side)).uses_associations

    def similarity_rows(self, side: Side) -> RowShortcut | None:
        """The preset's `Similarity.leave_one_out` for that side, if it has one."""
        return self._plugin(side, self.preset_name(side)).leave_one_out(self, side)

    def _plugin(self, side: Side, name: str) -> Similarity:
        if side not in SIDES:
            raise unknown_name("side", side, SIDES)
        if name not in self._context.similarities:
            raise unknown_name("similarity", name, self._context.similarities)
        plugin = self._context.similarities[name]
        if side not in plugin.sides:
            raise InputError(f"Similarity '{name}' is not defined for the {side} side.")
        return plugin

    def _cache_for(self, plugin: Similarity) -> dict[Key, Any]:
        return self._cache if plugin.uses_associations else self._context.cache


def _leaves(value: object) -> list[Any]:
    return [leaf for item in value for leaf in _leaves(item)] if isinstance(value, tuple) else [value]


def _lock(value: object) -> bool:
    """Make its arrays read-only, and say whether that leaves nothing in it to write to."""
    leaves = _leaves(value)
    for leaf in leaves:
        if isinstance(leaf, np.ndarray):
            leaf.setflags(write=False)
    return all(isinstance(leaf, np.ndarray | np.number | int | float | str | None) for leaf in leaves)
