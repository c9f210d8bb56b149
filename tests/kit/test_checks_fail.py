"""Each contract check fails on a plugin with the fault that it is there to find."""

import ctypes
import threading
from dataclasses import dataclass, replace
from unittest import SkipTest

import numpy as np
import pytest

from mdabench import (
    DatasetLoader,
    Fold,
    InputError,
    Metric,
    Predictor,
    Protocol,
    SeriesAxis,
    SideInformation,
    Similarity,
    parameter,
)
from mdabench.testing import checks, sample_dataset

SAMPLE = sample_dataset()


def named(plugin, name):
    return next(check for check in checks(plugin) if check.name == name)


def predictor(score, **members):
    return dataclass(type("Faulty", (Predictor,), {"score": lambda self, train: score(train), **members}))


def similarity(compute, **members):
    members["compute"] = lambda self, train, side: compute(train.profiles(side))
    return dataclass(type("Faulty", (Similarity,), members))


def dataset(load):
    return dataclass(type("Faulty", (DatasetLoader,), {"load": lambda self: load()}))


def protocol(folds, **members):
    members["split"] = lambda self, dataset, rng: folds(*np.nonzero(dataset.associations))
    return dataclass(type("Faulty", (Protocol,), members))


def metric(compute, **members):
    return dataclass(type("Faulty", (Metric,), {"compute": lambda self, ranks: compute(ranks), **members}))


def first_ten(rows, columns):
    return [Fold(rows[:10], columns[:10])]


def unseeded(rows, columns):
    drawn = np.random.default_rng().permutation(len(rows))[:50]
    return [Fold(rows[drawn], columns[drawn])]


def sample_with(**known):
    return dataset(lambda: replace(SAMPLE, side_information=SideInformation(**known)))


def spread(train):
    return train.mirna_similarity @ train.associations


def shared(profiles):
    return profiles @ profiles.T


def writes_in_compiled_code(train):
    ctypes.memset(train.disease_similarity.ctypes.data, 0, 8)
    return spread(train)


def edits_families(train):
    train.side_information.families.clear()
    return spread(train)


def divides_by_degree(train):
    return spread(train) / np.where(train.associations.any(axis=0), 1, np.nan)


def fits_on_all_pairs(self, full):
    return lambda row, column: spread(full)


def keeps_the_old_row(self, full, side):
    return lambda *pair: shared(full.profiles(side))[pair[side == "disease"]]


@dataclass
class WideSpace(Predictor):
    share: float = parameter(0.5, at_most=1)
    search_space = {"share": (0.5, 2.0)}


@dataclass
class UndeclaredUse(Similarity):
    uses_associations = False

    def compute(self, train, side):
        return shared(train.profiles(side))


FAULTS = [
    (predictor(lambda train: spread(train).T), "shape_and_finite", r"returned shape \(36, 48\)"),
    (predictor(lambda train: spread(train) * np.nan), "shape_and_finite", "NaN"),
    (predictor(lambda train: train.associations.__iadd__(1)), "shape_and_finite", "wrote to its input"),
    (predictor(spread, lock=threading.Lock()), "pickles", "cannot pickle"),
    (predictor(lambda train: np.random.default_rng().random((48, 36))), "repeatable", "train.rng"),
    (predictor(writes_in_compiled_code), "inputs_untouched", "disease similarity"),
    (predictor(edits_families), "inputs_untouched", "wrote to its input"),
    (predictor(divides_by_degree), "empty_lines", "no training pairs: returned NaN"),
    (predictor(lambda train: np.eye(48, 36)), "other_shapes", "36 miRNAs and 27 diseases"),
    (predictor(lambda train: SAMPLE.associations), "renumbering", "AUC goes from 1.000"),
    (predictor(spread, leave_one_out=fits_on_all_pairs), "shortcut_equals_refit", "disagrees"),
    (predictor(spread, search_space={"typo": (1,)}), "search_space_in_range", "typo"),
    (WideSpace, "search_space_in_range", "at most 1, not 2.0"),
    (similarity(lambda profiles: profiles), "shape_and_finite", "returned shape"),
    (UndeclaredUse, "shape_and_finite", "uses_associations = False"),
    (similarity(lambda profiles: 99 - shared(profiles)), "is_a_similarity", "distance"),
    (similarity(lambda profiles: np.triu(shared(profiles))), "is_a_similarity", "not symmetric"),
    (similarity(lambda profiles: shared(profiles) - 1), "is_a_similarity", "goes down to -1"),
    (similarity(lambda profiles: shared(np.sort(profiles, axis=0))), "renumbering", "follow the names"),
    (similarity(shared, leave_one_out=keeps_the_old_row), "shortcut_equals_refit", "disagrees"),
    (dataset(lambda: SAMPLE.associations), "loads", "not a Dataset"),
    (dataset(lambda: replace(SAMPLE, associations=np.zeros((48, 36)))), "loads", "two known pairs"),
    (dataset(iter(map(sample_dataset, range(2))).__next__), "repeatable", "two loads"),
    (sample_with(families={"other": "f"}), "side_information_fits", "'other'"),
    (sample_with(tree_numbers={"Test Disease 1": "C04"}), "side_information_fits", "one string"),
    (sample_with(disease_matrices={"m": np.eye(36) * np.nan}), "side_information_fits", "NaN"),
    (sample_with(leaky=["gone"]), "side_information_fits", "'gone'"),
    (protocol(lambda rows, columns: []), "splits", "no fold"),
    (protocol(lambda rows, columns: [(rows, columns)]), "splits", "tuple, not a Fold"),
    (protocol(lambda rows, columns: [Fold(rows[:0], columns[:0])]), "splits", "no test pair"),
    (protocol(lambda rows, columns: [Fold(columns, rows)]), "splits", "positions in the 48 x 36"),
    (protocol(lambda rows, columns: [Fold(rows[[1, 1]], columns[[1, 1]])]), "splits", "twice"),
    (
        protocol(lambda rows, columns: [Fold(np.arange(36), np.full(36, columns[0]))]),
        "splits",
        "known and unknown",
    ),
    (
        protocol(lambda rows, columns: [Fold(rows[:1], columns[:1], candidates=(rows, columns))]),
        "splits",
        "neither",
    ),
    (protocol(unseeded), "repeatable", "from `rng`"),
    (protocol(first_ten, cold_side="disease"), "cold_side_is_hidden", "keeps a training pair"),
    (protocol(first_ten, series=[SeriesAxis("typo")]), "series_names_parameters", "typo"),
    (metric(lambda ranks: ranks.below), "gives_a_number", "TypeError"),
    (metric(lambda ranks: np.inf), "gives_a_number", "infinity"),
    (metric(lambda ranks: ranks.below[:9].sum()), "ignores_order_and_scale", "shuffled"),
    (metric(lambda ranks: ranks.score.mean()), "ignores_order_and_scale", "rescaled"),
    (metric(lambda ranks: -ranks.below.mean()), "prefers_better_ranks", "worst"),
    (
        metric(lambda ranks: 1, per_pair=lambda self, ranks: ranks.below),
        "is_the_mean_of_per_pair",
        "whose mean",
    ),
]


@pytest.mark.parametrize(("plugin", "name", "cause"), FAULTS, ids=[fault[1] for fault in FAULTS])
def test_a_fault_is_named(plugin, name, cause):
    with pytest.raises(AssertionError, match=cause):
        named(plugin, name)()


def test_a_warm_start_counts_as_state_and_unseeded_noise_does_not():
    seen = []

    def warm_start(train):
        seen.append(train.associations)
        return sum(seen)

    with pytest.raises(AssertionError, match="keeps state"):
        named(predictor(warm_start), "keeps_no_state")()
    with pytest.raises(AssertionError, match=r"train\.rng"):
        named(predictor(lambda train: np.random.default_rng().random((48, 36))), "keeps_no_state")()


def test_no_check_lacks_a_failing_case():
    plugins = predictor(spread), similarity(shared), dataset(sample_dataset), protocol(first_ten), metric(len)
    names = {check.name for plugin in plugins for check in checks(plugin)}
    assert names == {name for _, name, _ in FAULTS} | {"keeps_no_state"}


@pytest.mark.parametrize("seed", range(10))
def test_random_starts_pass_the_renumbering(seed):
    noisy = predictor(lambda train: spread(train) * train.rng.random() + train.rng.random((48, 36)))
    next(check for check in checks(noisy, sample_dataset(seed)) if check.name == "renumbering")()


def test_a_check_skips_where_the_data_lack_what_the_plugin_needs():
    with pytest.raises(SkipTest, match="ready-made"):
        named(predictor(lambda train: train.similarity("supplied", "mirna")), "shape_and_finite")()


def test_only_plugins_can_be_checked():
    with pytest.raises(InputError, match="must subclass"):
        checks(dict)
