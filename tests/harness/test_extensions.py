"""Protocols and metrics are plugins like any other."""

import re
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import mdabench
from helpers import SMALL, logged, planned, plugin_file, run, runs
from mdabench import Fold, InputError, Metric, PluginError, Predictor, Protocol
from mdabench.cli.main import main
from mdabench.core.registry import Registry
from mdabench.run.mirror import tracking_uri
from mdabench.run.store import Store
from mdabench.testing import sample_dataset

MANUAL = (Path(__file__).parents[2] / "docs" / "plugins.md").read_text()
EXAMPLE = re.search(r"save: parity.py -->\n```python\n(.*?)```", MANUAL, re.DOTALL)[1]


@pytest.mark.parametrize("installed", [False, True])
def test_a_protocol_and_a_metric_reach_the_terminal_the_report_and_mlflow(
    tmp_path, monkeypatch, capsys, installed
):
    file, out = tmp_path / "parity_kit.py", tmp_path / "out"
    file.write_text(EXAMPLE)
    if installed:
        hooks = {"protocols": "ByRowParity", "metrics": "TopOne"}
        code = [f"@hookimpl\ndef mdabench_{hook}(): return [{cls}]\n" for hook, cls in hooks.items()]
        file.write_text("\n".join([EXAMPLE, "from mdabench import hookimpl", *code]))
        (tmp_path / "kit-1.dist-info").mkdir()
        (tmp_path / "kit-1.dist-info/METADATA").write_text("Metadata-Version: 2.1\nName: kit\nVersion: 1")
        (tmp_path / "kit-1.dist-info/entry_points.txt").write_text("[mdabench]\nkit = parity_kit")
        monkeypatch.syspath_prepend(tmp_path)
    flags = ["--out", str(out), "--jobs=1", *([] if installed else ["--plugin", str(file)])]
    assert main(["compare", "protocol=by_row_parity", "predictor=rlsmda", "rank_by=top_one", *flags]) == 0

    board, report = pd.read_csv(out / "leaderboard.csv"), (out / "report.html").read_text()
    assert board.top_one.is_monotonic_decreasing
    for row in board.itertuples():
        ranks = pd.read_parquet(out / "runs" / row.run / "ranks.parquet")
        assert (ranks.column % 3 == 0).all() and (ranks.row % 2 == ranks.fold).all()
        assert row.top_one == pytest.approx(
            (ranks.local_below + ranks.local_tied == ranks.local_candidates).mean()
        )
    for text in capsys.readouterr().out, report:
        assert all(words in text for words in ("by_row_parity", "top_one", f"{board.top_one[0]:.4f}"))
    assert "every third column" in report and "no candidate of their disease outscores" in report
    children = logged(tracking_uri(Store(out)))[2]
    assert {child.data.params["protocol"] for child in children} == {"by_row_parity"}
    assert sorted(child.data.metrics["top_one"] for child in children) == pytest.approx(sorted(board.top_one))

    monkeypatch.undo()
    file.unlink()
    assert main(["report", "--out", str(out)]) == 0
    assert (out / "report.html").read_text() == report


@dataclass
class OwnCandidates(Protocol):
    def split(self, dataset, rng):
        rows, columns = np.nonzero(dataset.associations)
        unknown = np.nonzero(dataset.associations == 0)
        yield Fold(
            rows[:10],
            columns[:10],
            hidden=(rows[5:30], columns[5:30]),
            candidates=tuple(a[:40] for a in unknown),
        )


@dataclass
class CountsPairs(Predictor):
    def score(self, train):
        return np.full(train.associations.shape, train.associations.sum())


def test_a_fold_may_hide_more_than_it_tests_and_list_its_candidates(tmp_path):
    ranks = run(tmp_path, *SMALL, protocol=OwnCandidates(), predictor=CountsPairs)["counts_pairs"].ranks
    assert ranks[["score", "candidates", "tied"]].values.tolist() == [[70, 40, 40]] * 10
    assert not ranks.mirna_degree.any()


def test_a_protocol_says_what_it_needs():
    class Dated(OwnCandidates):
        needs = ("target_genes",)

    with pytest.raises(InputError, match="needs the attribute 'target_genes', which demo lacks"):
        planned(protocol=Dated)


@dataclass
class Above(Metric):
    place: int = 1

    def compute(self, ranks):
        ranks["below"] += self.place  # its own copy
        return self.place


@dataclass
class Fails(Metric):
    def compute(self, ranks):
        return ranks.absent


def test_a_metric_takes_parameters_and_one_that_fails_spoils_no_other(tmp_path, capsys):
    options = {"predictor": "popularity", "protocol": "kfold", "out": tmp_path, "jobs": 1}
    failed = mdabench.compare(*SMALL, rank_by=Fails, **options)
    path = re.search(
        r"Metric 'fails' failed: AttributeError.* The traceback is in (.*)", capsys.readouterr().err
    )[1]
    assert "ranks.absent" in Path(path).read_text()
    board = mdabench.compare(*SMALL, "above.place=7", rank_by=Above, **options)
    assert (board.above.item(), board.global_auc.item()) == (7, failed.global_auc.item())
    assert logged(tracking_uri(Store(tmp_path)))[2][0].data.metrics["above"] == 7  # though the run was reused


def test_a_metric_cannot_take_the_name_of_another_column(tmp_path):
    file = plugin_file(tmp_path, "@dataclass\nclass Seconds(Metric):\n  def compute(self, ranks): return 0")
    with pytest.raises(InputError, match="cannot be named 'seconds'"):
        mdabench.compare(plugins=file, out=tmp_path)


def test_a_protocols_traceback_is_stored(tmp_path):
    file = plugin_file(
        tmp_path, "@dataclass\nclass Odd(Protocol):\n  def split(self, dataset, rng): yield 1 / 0"
    )
    with pytest.raises(PluginError, match=r"Protocol 'odd' failed: ZeroDivisionError.* is in .*failures"):
        mdabench.compare(plugins=file, protocol="odd", out=tmp_path)
    assert "yield 1 / 0" in next(tmp_path.glob("failures/*")).read_text()


def test_the_yardstick_is_fitted_once_a_split():
    jobs = planned(*SMALL, "similarity=leak_free,gip", "protocol=loocv,kfold", "seed=0,1", "tune=none,nested")
    assert sorted(job.manifest.protocol for job in jobs if job.manifest.predictor == "popularity") == [
        "kfold",
        "kfold",
        "loocv",
    ]


def test_a_cold_start_gets_a_preset_that_can_inform_it(tmp_path):
    chosen = run(tmp_path, "protocol=new_mirna", "predictor=rlsmda")["rlsmda"]
    assert (chosen.manifest.similarity, chosen.manifest.mirna_similarity) == ("sequence", "sequence")
    assert (chosen.ranks.local_tied < chosen.ranks.local_candidates).all()
    assert planned("protocol=new_mirna", "similarity=leak_free")[-1].manifest.mirna_similarity == "functional"
    demo = mdabench.load_dataset("demo")
    families = replace(
        demo, side_information=replace(demo.side_information, sequences={}), default_similarity="gip"
    )
    manifest = planned(dataset=families, protocol="new_mirna")[-1].manifest
    assert (manifest.mirna_similarity, manifest.disease_similarity) == ("family", "gip")


@dataclass
class TunedOnDemo(CountsPairs):
    unused: int = 0
    search_space = {"unused": (0, 1)}
    tuned_on = ("demo",)


def test_tuned_here_follows_the_data_not_its_name():
    demo = mdabench.load_dataset("demo")
    part = mdabench.Dataset(demo.associations[:60], demo.mirnas[:60], demo.diseases, name="part")
    renamed = mdabench.Dataset(demo.associations.T[::-1], range(60), range(100))
    other = replace(sample_dataset(), name="demo")

    def is_marked(dataset, *overrides):
        return planned(*overrides, dataset=dataset, predictor=TunedOnDemo)[-1].manifest.tuned_on_dataset

    assert is_marked("demo") and is_marked("demo", "tune=nested") and is_marked(part) and is_marked(renamed)
    assert not is_marked(other)
    assert not is_marked("demo", "protocol=temporal")


def test_tuned_here_on_the_real_data(real_data, tmp_path):
    (tmp_path / "dataset").mkdir()
    (tmp_path / "dataset/mine.yaml").write_text("defaults: [hmdd2]")
    jobs = planned(
        "dataset=mine,hmdd1,hmdd3,jiang2010,demo", "predictor=dlrmc", "protocol=kfold", config_dir=tmp_path
    )
    assert [job.manifest.tuned_on_dataset for job in jobs[1::2]] == [True, True, True, False, False]


def test_decay_is_refused_on_a_distributed_matrix(tmp_path):
    demo = mdabench.load_dataset("demo", *SMALL)
    stored = replace(
        demo, side_information=mdabench.SideInformation(disease_matrices={"semantic": np.eye(20)})
    )
    options = {"predictor": "rlsmda", "protocol": "kfold"}
    with pytest.raises(InputError, match=r"semantic\.decay has no effect"):
        runs(tmp_path, "semantic.decay=0.8", dataset=stored, **options)
    _, low, high = runs(tmp_path, "semantic.decay=0.2,0.8", dataset=demo, **options)
    assert not low.ranks.equals(high.ranks)


def test_a_parameter_of_a_similarity_that_only_the_predictor_asks_for_is_accepted(tmp_path):
    found = run(tmp_path, *SMALL, "gip.bandwidth=2", predictor=["rlsmda", "wbsmda"], protocol="kfold")
    assert found["wbsmda"].manifest.status == "ok"


@pytest.mark.parametrize(
    ("base", "declared"),
    [
        (Protocol, {"cold_side": "drug"}),
        (Protocol, {"needs": "reports"}),
        (Metric, {"scope": "all"}),
        (Metric, {"shown_in": "report"}),
        (Predictor, {"tuned_on": "hmdd2"}),
        (Predictor, {"origin": "clean"}),
    ],
)
def test_a_wrong_declaration_is_refused_by_name(base, declared):
    plugin = type("Wrong", (base,), dict.fromkeys(["split", "compute", "score"], print) | declared)
    with pytest.raises(InputError, match=f"Wrong.{next(iter(declared))} must be"):
        Registry().add(base.__name__.lower(), plugin)


@pytest.mark.parametrize(
    "change", [lambda data: None, lambda data: replace(data, associations=np.eye(30, 20))]
)
def test_a_protocol_cannot_prepare_known_pairs_away(change):
    @dataclass
    class Thinned(Protocol):
        def prepare(self, dataset):
            return change(dataset)

        def split(self, dataset, rng):
            yield Fold([0], [1])

    with pytest.raises(PluginError, match="with every known pair"):
        planned(*SMALL, protocol=Thinned)


def test_a_rebuilt_report_keeps_the_reference_the_command_and_earlier_values_of_a_metric(tmp_path):
    (file := tmp_path / "parity.py").write_text(EXAMPLE)
    shared = [*SMALL, "protocol=kfold", "--plugin", str(file), "--out", str(tmp_path), "--jobs", "1"]
    assert main(["compare", "predictor=rlsmda", "reference=lsgsp", *shared]) == 2
    assert not list(tmp_path.glob("runs/*"))
    for name in ("rlsmda", "lsgsp"):
        assert main(["compare", f"predictor={name}", f"reference={name}", *shared]) == 0
    assert main(["report", "--out", str(tmp_path)]) == 0
    html = (tmp_path / "report.html").read_text()
    assert "<h3>Against lsgsp</h3>" in html
    assert "<code>mdabench compare predictor=lsgsp" in html
    assert mdabench.load_results(tmp_path, all=True).summary["top_one"].notna().sum() == 3
