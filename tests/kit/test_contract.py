"""Every installed plugin keeps the contract, and every predictor passes the leak tests."""

from contextlib import suppress
from dataclasses import replace
from functools import cache
from unittest import SkipTest

import numpy as np
import pytest

from mdabench import Attribute, InputError, PluginError, load_dataset
from mdabench.checks import leaks
from mdabench.checks.sample import default_preset
from mdabench.checks.trial import Trial
from mdabench.core.registry import load_registry
from mdabench.testing import checks, sample_dataset
from mdabench_deep import Network

REGISTRY = load_registry()
QUICK = {  # fewer rounds of the same code
    "nimcgcn": {"epochs": 20, "width": 16},
    "minimda": {"epochs": 10, "width": 16},
    "agaemd": {"epochs": 10, "width": 8, "heads": 2, "layers": 2, "learning_rate": 0.01},
    "mmgcn": {"epochs": 20, "width": 16},
    "mamfgat": {"epochs": 5, "width": 8, "heads": 2, "learning_rate": 0.01},
    "hgclamir": {"epochs": 5, "width": 16, "learning_rate": 0.001},
    "lightgcn": {"epochs": 20, "width": 16, "learning_rate": 0.01},
    "stack": {"trees": 10, "inner_folds": 3},
    "classifier": {"inner_folds": 3},
    "egbmmda": {"trees": 5},
    "imcmda": {"iterations": 50},
}
COVERED_ELSEWHERE = {
    "command": "test_command.py checks it with a program",
    "external": "it answers only for exported folds: see test_export.py",
}


def run_all(own_checks):
    """One test a plugin, because its checks share a process that is slow to start."""
    passed = []
    for check in own_checks:
        try:
            check()
        except SkipTest as reason:
            assert str(reason).startswith("it has no "), f"{check}: {reason}"
        else:
            passed.append(check.name)
    return passed


@cache
def with_matrices():
    """The sample, with the ready-made matrices, genes and positions that some similarities need."""
    dataset = sample_dataset()
    mirna, disease = (np.exp(-np.abs(np.subtract.outer(*[np.arange(n)] * 2)) / 9) for n in dataset.shape)
    known = replace(
        dataset.side_information,
        mirna_matrices={"misim2010": mirna, "supplied": mirna},
        disease_matrices={"disease_function": disease, "supplied": disease},
    )
    mirnas, diseases = ([[f"gene {i % 5}", f"gene {i % 7}"] for i in range(n)] for n in dataset.shape)
    loci = [[("chr1", "+", 300 * i**2, 300 * i**2 + 80)] for i in range(len(mirnas))]
    attributes = {
        "target_genes": Attribute(mirnas, "mirna"),
        "disease_genes": Attribute(diseases, "disease"),
        "genomic_position": Attribute(loci, "mirna"),
    }
    return replace(dataset, side_information=known, attributes=attributes)


@pytest.fixture(scope="module")
def demo():
    return load_dataset("demo")


def test_every_plugin_loads():
    assert not REGISTRY.problems


@pytest.mark.parametrize("name", REGISTRY.predictors)
def test_predictor(name, demo):
    if name in COVERED_ELSEWHERE:
        with pytest.raises(InputError, match=r"glob\(\*,exclude="):
            REGISTRY.predictors[name]()
        return
    if issubclass(REGISTRY.predictors[name], Network):
        pytest.importorskip("torch", reason=f"{name} needs the torch extra")
    predictor = REGISTRY.predictors[name](**QUICK.get(name, {}))
    assert len(run_all(checks(predictor))) >= 8

    on_demo = Trial(predictor, demo, default_preset())
    leaks.shuffled_pairs(on_demo)
    leaks.ignores_names(on_demo)
    if name == "ncpmda":  # the method's own fault, which docs/audit.md reports
        with pytest.raises(PluginError, match="ranks empty columns first"):
            leaks.empty_lines_not_first(on_demo)
        on_demo = replace(on_demo, plugin=replace(predictor, zero=0))
    with suppress(leaks.Inconclusive):
        leaks.empty_lines_not_first(on_demo)


@pytest.mark.parametrize("name", REGISTRY.similarities)
def test_similarity(name):
    assert len(run_all(checks(REGISTRY.similarities[name], with_matrices()))) >= 9


@pytest.mark.parametrize("name", REGISTRY.protocols)
def test_protocol(name, demo, tmp_path):
    (tmp_path / "test.csv").write_text("miRNA,disease\nsim-mir-1,Simulated Disease 1\n")
    parameters = {"test": (str(tmp_path / "test.csv"),)} if name == "given" else {}
    assert len(run_all(checks(REGISTRY.protocols[name](**parameters), demo))) >= 2


@pytest.mark.parametrize("name", REGISTRY.metrics)
def test_metric(name):
    assert len(run_all(checks(REGISTRY.metrics[name]))) >= 3


@pytest.mark.parametrize("name", REGISTRY.datasets)
def test_dataset(name, request, tmp_path):
    parameters = {}
    if name == "file":
        parameters = {"path": str(tmp_path / "pairs.csv"), "offline": True}
        rows = [f"hsa-mir-{i},Disease {i % 4}\n" for i in range(1, 13)]
        (tmp_path / "pairs.csv").write_text("".join(["mirna,disease\n", *rows]))
    elif name != "demo":
        request.getfixturevalue("real_data")
    assert len(run_all(checks(REGISTRY.datasets[name](**parameters)))) == 3
