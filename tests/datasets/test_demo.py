import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from helpers import training
from mdabench import InputError
from mdabench.data import match_pairs, twin_groups
from mdabench_datasets import Demo


@pytest.mark.parametrize("size", [(100, 60, 500), (4, 4, 8), (7, 300, 400)])
def test_has_the_size_asked_for_and_no_name_without_a_pair(size):
    dataset = Demo(*size).load()
    assert (*dataset.shape, dataset.pairs) == size
    assert dataset.associations.any(axis=0).all()
    assert dataset.associations.any(axis=1).all()
    assert dataset.simulated
    assert not twin_groups(dataset, "disease")


def test_depends_on_its_seed_alone():
    assert Demo().load().fingerprint == Demo().load().fingerprint != Demo(seed=1).load().fingerprint


def test_degrees_are_long_tailed():
    for axis in (0, 1):
        degrees = Demo().load().associations.sum(axis=axis)
        assert degrees.max() > 5 * np.median(degrees)


def test_the_later_release_is_new_and_follows_more_than_degrees():
    dataset = Demo().load()
    later = match_pairs(dataset, Demo().later_release()).cells
    assert later.sum() == 250
    assert not dataset.associations[later].any()

    train, unknown = training(dataset), dataset.associations == 0
    pairs = dataset.associations
    # The share of a miRNA's pairs that lie near a disease knows nothing of either's fame.
    nearness = (pairs / pairs.sum(axis=1, keepdims=True) / pairs.sum(axis=0)) @ train.disease_similarity
    assert roc_auc_score(later[unknown], nearness[unknown]) > 0.6


def test_a_size_that_cannot_be_simulated_is_refused():
    with pytest.raises(InputError, match="from 20 to 50"):
        Demo(10, 10, 500)
