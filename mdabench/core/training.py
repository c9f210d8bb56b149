"""What a plugin sees of one fold, and the record of what it read there."""

from __future__ import annotations

import copy
import re
import zlib
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, ClassVar, TypeAlias, TypeVar, cast

import numpy as np

from mdabench.core.arrays import SIDES, Indices, Matrix, Side, Vector, digest, frozen
from mdabench.core.attribute import Attribute, Deferred
from mdabench.core.caching import Cached, Usage, leaves, lock
from mdabench.core.dataset import Dataset
from mdabench.core.errors import InputError, MissingInformation, PluginError, plugin_code, unknown_name
from mdabench.core.parameters import Option
from mdabench.core.side_information import SideInformationView, matrix_name
from mdabench.core.watch import unwatched

T = TypeVar("T")
RowShortcut: TypeAlias = Callable[[int, int], Vector]
"""(row, column) -> the similarities of that pair's miRNA (or disease) with the pair hidden."""


class Similarity(Option):
    """Computes a square similarity matrix for the miRNAs or the diseases."""

    uses_associations: ClassVar[bool] = True
    """If true, it is rebuilt from each fold's training pairs; if false, it is given no pairs at all."""
    sides: ClassVar[Sequence[Side]] = SIDES
    """The sides for which it is defined."""
    cold_start_from: ClassVar[Sequence[str]] = ()
    """Attributes, any one of which lets it be the default where a protocol hides its side whole."""

    def compute(self, train: Training, side: Side) -> Matrix:
        """A symmetric matrix with no negative value, and a row for each of `train.names(side)`."""
        raise NotImplementedError

    def leave_one_out(self, full: Training, side: Side) -> RowShortcut | None:
        """Optionally, a fast way to the row that changes when a pair is hidden, for predictors' shortcuts.

        Define it only if the matrix is symmetric and hiding a pair changes nothing
        outside the row and column of that pair's miRNA (or disease).
        """
        return None


@dataclass(frozen=True, eq=False)
class Preset:
    """Which similarity serves as `mirna_similarity`, and which as `disease_similarity`."""

    name: str
    mirna: str
    disease: str
    similarities: Mapping[str, Similarity]
    """All that a predictor may ask for, by name."""
    leaky: Sequence[Side] = ()
    """The sides whose similarity was computed from the pairs."""

    def of(self, side: Side) -> str:
        return self.mirna if side == "mirna" else self.disease


@dataclass(eq=False)
class Shared:
    """All that the folds share. It holds no pairs, so nothing cached in it can leak one."""

    mirnas: Sequence[str]
    diseases: Sequence[str]
    attributes: Mapping[str, Attribute]
    unavailable: Mapping[str, str]
    preset: Preset
    cache: dict[tuple[str, Side], Cached] = field(default_factory=dict)

    def checksums(self) -> dict[Hashable, int]:
        """Of the arrays: compiled code can write to one that NumPy calls read-only."""
        values: dict[Hashable, Any] = {
            name: tuple(own.values.held) if isinstance(own.values, Deferred) else own.values
            for name, own in self.attributes.items()
        }
        for key, cached in self.cache.items():
            values[key, cached.seed] = cached.matrix
            values |= {(key, cached.seed, step): result for step, result in cached.derived.items()}
        return {
            (key, place): zlib.crc32(np.ascontiguousarray(leaf).data)
            for key, value in values.items()
            for place, leaf in enumerate(leaves(value))
            if isinstance(leaf, np.ndarray)
        }


@dataclass(frozen=True, eq=False)
class Training:
    """One fold's training data. Read-only; similarities are computed on first use."""

    _shared: Shared
    _associations: Matrix | None
    _about_pairs: Mapping[str, Attribute]
    seed: int = 0
    is_forecast: bool = False
    """True if the pairs sought will be reported after the training pairs; false if they are a random part."""
    usage: Usage = field(default_factory=Usage)
    _cache: dict[tuple[str, Side], Cached] = field(default_factory=dict)

    @classmethod
    def of(cls, dataset: Dataset, preset: Preset, seed: int = 0) -> Training:
        """All of a dataset's pairs."""
        known, withheld = dataset.side_information, {}
        if not preset.leaky:
            reason = "It was computed from pairs that are also test pairs, so only a leaky preset may use it."
            withheld = {matrix_name(name, side): reason for name in known.leaky for side in SIDES}
        offered = {name: own for name, own in dataset.all_attributes.items() if name not in withheld}
        by_name = {name: own for name, own in offered.items() if own.axis != "pair"}
        by_pair = {
            name: own.visible(dataset.associations) for name, own in offered.items() if name not in by_name
        }
        shared = Shared(dataset.mirnas, dataset.diseases, by_name, {**known.unavailable, **withheld}, preset)
        return cls(shared, dataset.associations, by_pair, seed)

    def __reduce__(self) -> tuple[Any, ...]:
        # As a mask, the pairs take an eighth of the bytes.
        return type(self), (
            self._shared,
            self.associations > 0,
            self._about_pairs,
            self.seed,
            self.is_forecast,
        )

    def __post_init__(self) -> None:
        if self._associations is not None:
            vars(self)["_associations"] = frozen(self._associations)

    @property
    def associations(self) -> Matrix:
        """miRNAs x diseases: 1 for a training pair, 0 for an unknown or hidden one."""
        if self._associations is None:
            raise PluginError("a similarity with uses_associations = False asked for the associations")
        return self._associations

    @property
    def mirnas(self) -> Sequence[str]:
        """The names of the rows."""
        return self._shared.mirnas

    @property
    def diseases(self) -> Sequence[str]:
        """The names of the columns."""
        return self._shared.diseases

    def names(self, side: Side) -> Sequence[str]:
        """The names of one side, "mirna" or "disease", in matrix order."""
        return self.mirnas if side == "mirna" else self.diseases

    def profiles(self, side: Side) -> Matrix:
        """The associations with one row for each miRNA, or for each disease."""
        return self.associations if side == "mirna" else self.associations.T

    def has_attribute(self, name: str) -> bool:
        """Whether `attribute(name)` is available. Asking does not count as reading it."""
        return name in self._shared.attributes or name in self._about_pairs

    def attribute(self, name: str) -> Any:
        """An attribute's values. Rows about a hidden pair, or later than the fold's cut, are gone."""
        attribute = self._shared.attributes.get(name) or self._about_pairs.get(name)
        if attribute is None:
            offered = ", ".join([*self._shared.attributes, *self._about_pairs]) or "(none)"
            reason = self._shared.unavailable.get(name, f"There are: {offered}.")
            raise MissingInformation(f"The dataset gives no attribute '{name}'. {reason}")
        self.usage.attributes.add(name)
        with unwatched():  # the files of a deferred one go by its version and its origin
            return attribute.read()

    @cached_property
    def side_information(self) -> SideInformationView:
        """Tree numbers, families and sequences by name, and the ready-made matrices."""
        return SideInformationView(self.attribute, self._shared.attributes, self.names)

    @cached_property
    def fingerprint(self) -> str:
        """Identifies the training pairs."""
        return digest(np.packbits(self.associations > 0, axis=1))

    @cached_property
    def rng(self) -> np.random.Generator:
        """A NumPy generator, seeded by `seed=` and the training pairs. A fold's number would be a leak."""
        self.usage.is_random = True
        pairs = 0 if self._associations is None else int(self.fingerprint, 16)
        return np.random.default_rng([self.seed, pairs])

    def without(self, rows: int | Indices, columns: int | Indices, *, cut: float | None = None) -> Training:
        """This fold with more pairs hidden, and all that is later than `cut`. Similarities are rebuilt."""
        associations = self.associations.copy()
        associations[rows, columns] = 0
        about_pairs = {name: own.visible(associations, cut) for name, own in self._about_pairs.items()}
        hidden = replace(self, _associations=associations, _about_pairs=about_pairs, _cache={})
        return hidden if cut is None else replace(hidden, is_forecast=True)

    def afresh(self, seed: int) -> Training:
        """The same pairs for another run, with nothing read yet."""
        return replace(self, seed=seed, usage=Usage(), _cache={})

    def warn(self, message: str) -> None:
        """Put a few words, such as "did not converge", beside this run on the leaderboard."""
        self.usage.warnings.add(str(message))

    def log(self, name: str, value: float, step: int) -> None:
        """Add a point to a training curve, such as the loss. The report and MLflow show it for each fold."""
        if not re.fullmatch(r"\w[\w .-]{0,99}", name):
            raise PluginError(
                f"a curve's name takes letters, digits, spaces and _ . -, so {name!r} cannot be one"
            )
        self.usage.logged.append((name, int(step), float(value)))

    @property
    def warnings(self) -> list[str]:
        """What has been given to `warn`."""
        return sorted(self.usage.warnings)

    @property
    def mirna_similarity(self) -> Matrix:
        """The miRNAs x miRNAs matrix that `similarity=` chose."""
        return self.similarity(self.preset_name("mirna"), "mirna")

    @property
    def disease_similarity(self) -> Matrix:
        """The diseases x diseases matrix that `similarity=` chose."""
        return self.similarity(self.preset_name("disease"), "disease")

    def preset_name(self, side: Side) -> str:
        """The name of the similarity that serves as `mirna_similarity` or `disease_similarity`."""
        return self._shared.preset.of(side)

    def is_fixed(self, side: Side) -> bool:
        """Whether the preset's similarity for that side is the same in every fold."""
        return not self._plugin(self.preset_name(side), side).uses_associations

    def similarity(self, name: str, side: Side) -> Matrix:
        """Any registered similarity, from this fold's pairs."""
        cached = self._cached(name, side)
        self.usage.add(cached.usage)
        return cached.matrix

    def has_similarity(self, name: str, side: Side) -> bool:
        """Whether the dataset holds what that similarity is computed from."""
        try:
            self._cached(name, side)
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
        matrix, results = self.similarity(name, side), self._cached(name, side).derived
        if (function, args) not in results:
            results[function, args] = function(matrix, *args)
        result = results[function, args]
        # What cannot be locked, such as a list, is copied: a fold could write its pairs into it.
        is_safe = lock(result) or self._plugin(name, side).uses_associations
        return cast(T, result if is_safe else copy.deepcopy(result))

    def similarity_rows(self, side: Side) -> RowShortcut | None:
        """The preset's `Similarity.leave_one_out` for that side, if it has one."""
        self.usage.similarities.add((self.preset_name(side), side))
        return self._plugin(self.preset_name(side), side).leave_one_out(self, side)

    def _cached(self, name: str, side: Side) -> Cached:
        plugin = self._plugin(name, side)
        cache = self._cache if plugin.uses_associations else self._shared.cache
        found = cache.get((name, side))
        if found and (found.seed == self.seed or not found.usage.is_random):
            return found
        view = replace(self, usage=Usage(similarities={(name, side)}))
        if not plugin.uses_associations:
            view = replace(view, _associations=None, _about_pairs={}, _cache={})
        with plugin_code(f"similarity '{name}' failed: "):
            matrix = frozen(copy.deepcopy(plugin).compute(view, side))
        size = len(self.names(side))
        if matrix.shape != (size, size):
            raise PluginError(f"similarity '{name}' returned shape {matrix.shape}, not {(size, size)}")
        if not np.isfinite(matrix).all():
            raise PluginError(f"similarity '{name}' returned NaN or infinity")
        cache[name, side] = Cached(matrix, view.usage, self.seed)
        return cache[name, side]

    def _plugin(self, name: str, side: Side) -> Similarity:
        similarities = self._shared.preset.similarities
        if side not in SIDES:
            raise unknown_name("side", side, SIDES)
        if name not in similarities:
            raise unknown_name("similarity", name, similarities)
        if side not in similarities[name].sides:
            raise InputError(f"Similarity '{name}' is not defined for the {side} side.")
        return similarities[name]
