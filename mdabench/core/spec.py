"""The RunSpec: all that passes from configuration to execution."""

from dataclasses import dataclass

from mdabench.core.dataset import Dataset
from mdabench.core.parameters import Option, parameter
from mdabench.core.plugins import DatasetLoader, Metric, Predictor, Protocol
from mdabench.core.training import Preset


@dataclass
class NoTuning(Option):
    """Use the parameters as given."""

    name = "none"


@dataclass
class Nested(Option):
    """Choose parameters inside each training fold, from the predictor's search space."""

    budget: int = parameter(16, "settings tried for each choice, the same for every method", at_least=1)
    inner_folds: int = parameter(3, "folds of the training pairs that score a setting", at_least=2)
    groups: int = parameter(5, "choices made under loocv and the cold starts", at_least=2)


@dataclass(frozen=True, eq=False)
class RunSpec:
    """One predictor on one dataset, with everything that decides its result."""

    loader: DatasetLoader
    dataset: Dataset
    preset: Preset
    protocol: Protocol
    metric: Metric
    """The protocol's own: it tunes, and orders the leaderboard unless `rank_by=` names another."""
    predictor: Predictor
    tuning: Nested | NoTuning
    seed: int
    label: str
    """The name that the user chose the predictor by: the plugin's, or that of a YAML file."""
    fixed: frozenset[str] = frozenset()
    """The predictor's parameters that the user set. Tuning leaves them alone."""
    independent: bool = False
    """Whether the user vouches for the files that the plugins read."""
