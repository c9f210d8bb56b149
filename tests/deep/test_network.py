"""What the base gives every network: seeds, negatives, validation, curves and the device."""

import subprocess
import sys
from dataclasses import dataclass, field

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from helpers import training
from mdabench import Dataset, InputError, PluginError, load_dataset
from mdabench.checks.additive import interaction_share
from mdabench_deep import Lightgcn, Minimda, Mmgcn, Network, mdabench_predictors

torch = pytest.importorskip("torch", reason="the networks need the torch extra")


@dataclass
class Factors(Network):
    built_on: list = field(default_factory=list)

    def build(self, train):
        from mdabench_deep.model import Model

        class Free(Model):
            def forward(self):
                return self.vectors.split(self.known.shape)

        self.built_on.append(train)
        model = Free(train)
        model.vectors = torch.nn.Parameter(0.1 * torch.randn(sum(train.associations.shape), 16))
        return model


@pytest.fixture(scope="module")
def demo():
    return load_dataset("demo")


def curve(train, name):
    return {step: value for own, step, value in train.usage.logged if own == name}


def test_importing_the_package_does_not_import_torch():
    code = "import sys, mdabench_deep; mdabench_deep.Minimda(); sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_without_torch_it_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(InputError, match=r'pip install "\.\[torch\]"'):
        Minimda()


def test_the_seed_alone_decides_and_torch_is_left_as_it_was(demo):
    threads, state = torch.get_num_threads(), torch.get_rng_state()
    first = Factors(epochs=3).score(training(demo))
    assert torch.get_num_threads() == threads and torch.equal(state, torch.get_rng_state())
    torch.rand(1)
    assert_array_equal(Factors(epochs=3).score(training(demo)), first)
    assert np.corrcoef(Factors(epochs=3).score(training(demo, seed=1)).ravel(), first.ravel())[0, 1] < 0.1


def test_the_negatives_are_distinct_training_zeros_and_include_hidden_pairs(demo):
    rows, columns = np.nonzero(demo.associations)
    train = training(demo).without(rows[::2], columns[::2])
    model = Factors().build(train)
    cells = model.rows.numpy(), model.columns.numpy()
    assert len(set(zip(*cells, strict=True))) == len(model.labels) == 2 * train.associations.sum()
    assert_array_equal(train.associations[cells], model.labels)
    assert demo.associations[cells].sum() > model.labels.sum() == train.associations.sum()


def test_the_loss_is_logged_up_to_the_last_epoch(demo):
    Factors(epochs=25, learning_rate=0.01).score(train := training(demo))
    losses = curve(train, "loss")
    assert list(losses) == [10, 20, 25] and losses[25] < losses[10]


def test_validation_hides_its_pairs_stops_early_and_then_trains_on_all(demo):
    network = Factors(epochs=2000, learning_rate=0.02, validation=0.2, patience=30)
    network.score(train := training(demo))
    inner, final = network.built_on
    assert final is train and inner.associations.sum() == demo.pairs - round(0.2 * demo.pairs)
    assert not np.array_equal(inner.mirna_similarity, train.mirna_similarity)
    aucs = curve(train, "validation_auc")
    best = max(aucs, key=aucs.get)
    assert max(aucs) == best + 30 < 2000
    assert max(curve(train, "loss")) == best


def test_what_cannot_work_gets_one_clear_error(demo):
    with pytest.raises(InputError, match="patience has no effect"):
        Factors(patience=5)
    with pytest.raises(InputError, match="leaves nothing to rank"):
        Factors(validation=1e-6).score(training(demo))
    with pytest.raises(PluginError, match=r"at epoch 2\. Try a lower learning_rate"):
        Factors(learning_rate=1e30).score(training(demo))
    network = Factors()
    network.build = lambda train: torch.nn.Linear(1, 1)
    with pytest.raises(PluginError, match="returned Linear"):
        network.score(training(demo))


def test_without_a_gpu_cuda_is_refused_and_auto_is_the_cpu(demo, monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    with pytest.raises(InputError, match="finds no GPU"):
        Factors(device="cuda").score(training(demo))
    assert_array_equal(*(Factors(epochs=2, device=own).score(training(demo)) for own in ("auto", "cpu")))


@pytest.mark.parametrize("network", mdabench_predictors())
def test_tiny_empty_and_full_data_give_finite_scores(network):
    for pairs in np.eye(2), np.eye(2, 7), np.diag([1, 0, 0]), np.zeros((3, 4)), np.ones((4, 3)):
        dataset = Dataset(pairs, range(pairs.shape[0]), range(pairs.shape[1]))
        scores = network(epochs=2, width=4).score(training(dataset, "gip", "gip"))
        assert scores.shape == pairs.shape and np.isfinite(scores).all()


def test_training_lifts_the_training_pairs(demo):
    scores = Lightgcn(epochs=50, learning_rate=0.01).score(training(demo))
    assert np.median(scores[demo.associations == 1]) > np.quantile(scores[demo.associations == 0], 0.9)


def test_minimda_is_additive_unless_its_head_has_an_activation(demo):
    released, with_relu = (
        interaction_share(Minimda(epochs=20, activation=own).score(training(demo)), demo.associations == 0)
        for own in ("none", "relu")
    )
    assert released < 1e-9 and with_relu > 1e-3


def test_mmgcn_says_when_gip_stands_in_and_never_replaces_a_named_view(demo):
    Mmgcn(epochs=1, width=4).score(train := training(demo))
    assert train.warnings == ["gip in place of disease_function"]
    with pytest.raises(InputError, match="disease_genes"):
        Mmgcn(epochs=1, disease_view="disease_genes").score(training(demo))
