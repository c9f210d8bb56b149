"""The kinds of plugin. `Similarity`, the fifth, stands beside the `Training` that calls it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import TYPE_CHECKING, ClassVar, Literal, TypeAlias, get_args

import numpy as np

from mdabench.core.arrays import SIDES, Cells, Indices, Scores, Side, Vector, mean
from mdabench.core.attribute import Origin
from mdabench.core.dataset import Dataset, PairList, Superseded
from mdabench.core.errors import InputError
from mdabench.core.parameters import Option, parameter
from mdabench.core.training import Training

if TYPE_CHECKING:
    from pandas import DataFrame

Shortcut: TypeAlias = Callable[[int, int], Scores]
"""(row, column) -> all the scores of the fit with that one pair hidden."""
Scope: TypeAlias = Literal["global", "warm", "local"]
"""The candidates that a test pair is ranked among: all, the warm ones, or those of its disease."""
Place: TypeAlias = Literal["terminal", "leaderboard", "details", "csv"]
"""Where a metric is shown first. It is shown in the later places too."""


@dataclass(frozen=True)
class Published:
    """A figure quoted from a paper. It is shown beside measurements, never as one."""

    value: float
    metric: str = "global_auc"
    dataset: str = "hmdd2"
    protocol: str = "loocv"
    similarity: str = "published"
    """The preset closest to the paper's inputs."""
    source: str = ""


class Predictor(Option):
    """Turns training data into a score for every pair. Keeps no state: each fold gets a new instance."""

    published: ClassVar[Sequence[Published]] = ()
    """`Published` figures, which the report quotes beside the measured ones."""
    search_space: ClassVar[Mapping[str, Sequence[object]]] = {}
    """Parameter -> the values that `tune=nested` may try."""
    tuned_on: ClassVar[Sequence[str]] = ()
    """Datasets on which the defaults were chosen. Results on data that hold their pairs are marked."""
    tuned_until: ClassVar[Mapping[str, float]] = {}
    """Dated dataset -> the time up to which its pairs served for that. Tests of those pairs are marked."""
    reconstruction: ClassVar[str] = ""
    """What could not be confirmed from the paper, if anything. Results are then marked."""
    stand_in: ClassVar[bool] = False
    """True if it has a paper's name but not its equations. No verdict rests on it."""
    external: ClassVar[bool] = False
    """True if the scores were computed where the harness could not watch."""
    yardstick: ClassVar[bool] = False
    """The first predictor registered with this role joins every comparison. It reads only the pairs."""
    dated_yardstick: ClassVar[bool] = False
    """The first with this role joins too wherever a split goes by date. It may also read `reports`."""

    def score(self, train: Training) -> Scores:
        """A finite miRNAs x diseases matrix; higher means more likely associated."""
        raise NotImplementedError

    def leave_one_out(self, full: Training) -> Shortcut | None:
        """Optionally, a faster way to the scores of `self.score(full.without(row, column))`.

        `full` holds every pair, so each run compares the shortcut with true refits and fails
        if they differ. Return None where the shortcut does not apply.
        """
        return None


@dataclass(kw_only=True)
class DatasetLoader(Option):
    """Loads a dataset. Every loader has the three parameters below, which the harness applies."""

    mirna_features: str | None = parameter(
        None, "a table by name, or a list such as miRNA and gene", flag="mirna_features"
    )
    disease_features: str | None = parameter(None, "the same for the diseases", flag="disease_features")
    independent: bool = parameter(
        False, "your word that the files given were not computed from the pairs", flag="independent"
    )

    signature: ClassVar[str] = ""
    """`mdabench.data.signature` of the dataset, if known, so that `tuned_on` need not load it."""
    superseded: ClassVar[Superseded | None] = None
    """For an old release. `predict` then says how old it is, and what to use instead."""

    def load(self) -> Dataset:
        """The dataset. It must be the same at every call."""
        raise NotImplementedError

    def later_release(self) -> PairList | None:
        """The pairs that were found after this dataset."""
        return None

    def evidence(self) -> Mapping[str, Callable[[], PairList]]:
        """Lists that `predict --evidence NAME` can check candidates against, loaded on demand."""
        return {}


@dataclass(frozen=True, eq=False)
class Fold:
    """The test pairs of one fit. Any of them that the dataset knows is hidden from it."""

    rows: Indices
    """The test pairs' miRNAs, as positions from 0."""
    columns: Indices
    """Their diseases."""
    repeat: int = 0
    """Counted from 0, where a protocol splits the pairs several times."""
    _: KW_ONLY
    hidden: Cells | None = None
    """Further pairs that the fit must not see, though they are not tested."""
    candidates: Cells | None = None
    """What the test pairs are ranked against. By default, every cell that is neither known nor tested."""
    cut: float | None = None
    """Hides the rows about pairs whose `time` is later or missing, and the pairs with no earlier report."""
    is_later: bool = False
    """True if the test pairs were found after all that the dataset holds, as in a later release."""
    label: str = ""
    """If the folds have labels, such as their periods, the report shows each fold's results."""
    notes: Sequence[str] = ()
    """What a reader of the results should know about this fold."""
    quoted: Mapping[str, Mapping[str, float]] = field(default_factory=dict)
    """Method -> metric -> the figure that a paper gives for this very split."""
    unmatched: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """Side -> names that the source of the test pairs has and the dataset lacks."""


@dataclass(frozen=True)
class SeriesAxis:
    """A parameter of a protocol along which the report joins several splits into one series."""

    parameter: str
    title: str = ""
    """Of the series; "by PARAMETER" unless given."""
    label: str = ""
    """Of the figure's axis; the parameter's name unless given."""
    fewest: int = 3
    """The number of splits that make a series."""
    metric: str = ""
    """One to draw beside the metric that ranks."""
    note: str = ""
    """What a reader of the series should know."""


class Protocol(Option):
    """Says which pairs each fold tests. The first paragraph of its docstring describes it in the report."""

    cold_side: ClassVar[Side | None] = None
    """The side whose names a fold hides whole. Local ranks and inner folds then follow that side."""
    needs: ClassVar[Sequence[str]] = ()
    """The attributes that a dataset must have."""
    series: ClassVar[Sequence[SeriesAxis]] = ()
    """A `SeriesAxis` for each parameter along which the report should join several splits."""
    rank_by: ClassVar[str] = ""
    """The metric that orders the leaderboard and tunes, if not the default of conf/defaults.yaml."""
    shown_metrics: ClassVar[Sequence[str]] = ()
    """Those to show beside it in the terminal and the first table, if not the usual ones."""
    quicker: ClassVar[Mapping[str, int]] = {}
    """Overrides that ask much the same question -> their number of folds. Named before a long job."""

    def prepare(self, dataset: Dataset) -> Dataset:
        """The dataset to run on. A protocol may add names to it, as when only a test file has them."""
        return dataset

    def split(self, dataset: Dataset, rng: np.random.Generator) -> Iterable[Fold]:
        """The folds. They must depend on the dataset, the parameters and `rng` alone."""
        raise NotImplementedError


class Metric(Option):
    """One leaderboard column, from a run's ranks table. Its docstring's first paragraph defines it."""

    title: ClassVar[str] = ""
    """For a reader; the name unless given."""
    shown_in: ClassVar[Place] = "terminal"
    """The first that shows it of "terminal", "leaderboard", "details" and "csv". The later ones do too."""
    higher_is_better: ClassVar[bool] = True
    chance: ClassVar[float | None] = None
    """What guessing earns, if that is a constant. A result that may be no better is marked."""
    scope: ClassVar[Scope] = "global"
    """The candidates that it is about: "global", "warm" or "local"."""

    def compute(self, ranks: "DataFrame") -> float:
        """NaN where the metric does not apply. By default, the mean of `per_pair`."""
        values = self.per_pair(ranks)
        return np.nan if values is None else mean(values)

    def per_pair(self, ranks: "DataFrame") -> Vector | None:
        """If the metric is a mean over test pairs: each row's value, NaN for one that is left out.

        Only such a metric gets an interval and paired tests.
        """
        return None


def check_declarations(plugin: type[Option]) -> None:
    """What a class declares beside its parameters, which no dataclass checks."""
    choices: dict[str, Sequence[object]] = {"origin": get_args(Origin)}
    if issubclass(plugin, Protocol):
        choices["cold_side"] = (None, *SIDES)
    if issubclass(plugin, Metric):
        choices |= {"scope": get_args(Scope), "shown_in": get_args(Place)}
    for name, allowed in choices.items():
        if getattr(plugin, name) not in allowed:
            raise InputError(f"{plugin.__name__}.{name} must be one of {', '.join(map(repr, allowed))}.")
    for base, name in ((Protocol, "needs"), (Protocol, "shown_metrics"), (Predictor, "tuned_on")):
        if issubclass(plugin, base) and isinstance(text := getattr(plugin, name), str):
            raise InputError(f"{plugin.__name__}.{name} must be a list of names, as in [{text!r}].")
    if issubclass(plugin, Protocol) and not _holds_counts(plugin.quicker):
        raise InputError(f"{plugin.__name__}.quicker must give folds, as in {{'protocol=kfold': 5}}.")


def _holds_counts(declared: object) -> bool:
    return isinstance(declared, Mapping) and all(isinstance(count, int) for count in declared.values())
