from dataclasses import replace
from types import SimpleNamespace

import pytest
import yaml
from hydra import compose, initialize_config_dir

from helpers import SMALL, configured, planned, plugin_file
from mdabench import InputError
from mdabench.cli.main import main
from mdabench.config.catalog import Catalog
from mdabench.config.choice import plain_parameters
from mdabench.config.request import Request


def settings(*overrides, **keywords):
    """Each combination's choices as attributes, with the defaults of their plugins filled in."""
    found = []
    for combination in configured(*overrides, **keywords).combinations:
        choices = {
            group: replace(choice, values=plain_parameters(choice.plugin) | choice.values)
            if choice.plugin
            else choice
            for group, choice in combination.choices.items()
        }
        found.append(SimpleNamespace(**choices, seed=combination.seed))
    return found


def test_the_defaults():
    found = settings()
    assert [s.predictor.label for s in found] == ["popularity", "dlrmc", "lsgsp", "mcmda", "rlsmda"]
    assert {(s.dataset.label, s.similarity.label, s.protocol.label) for s in found} == {
        ("demo", "leak_free", "loocv")
    }


def test_commas_make_a_grid_and_the_yardstick_joins_every_split():
    runs = planned(*SMALL, "predictor=dlrmc", "predictor.beta=0.25,1,4", "protocol=loocv,kfold")
    assert [(r.manifest.protocol, r.manifest.params.get("beta")) for r in runs] == [
        (protocol, beta) for protocol in ("loocv", "kfold") for beta in (None, 0.25, 1, 4)
    ]
    assert len({r.manifest.split_fingerprint for r in runs}) == 2


def test_a_scoped_parameter_sweeps_only_its_owner():
    found = settings("predictor=dlrmc,lsgsp", "dlrmc.beta=1,2", "protocol=loocv,kfold", "protocol.folds=3")
    assert [s.predictor.values["beta"] for s in found] == [1, 2, 0.1] * 2
    assert [s.protocol.values.get("folds") for s in found] == [None] * 3 + [3] * 3


@pytest.mark.parametrize("scope", ["lsgsp", "predictor"])
def test_range_and_interpolation(scope):
    found = settings("predictor=lsgsp", "lsgsp.alpha=range(0.1,0.31,0.05)", f"lsgsp.beta=${{{scope}.alpha}}")
    assert [s.predictor.values["beta"] for s in found] == [0.1, 0.15, 0.2, 0.25, 0.3]


def test_glob_and_similarity_parameters():
    found = settings("protocol=glob(new_*)", "predictor=rlsmda", "similarity=gip", "similarity.bandwidth=2")
    assert [s.protocol.label for s in found] == ["new_disease", "new_mirna"]
    assert found[0].similarity.values["params"] == {"gip": {"bandwidth": 2}}


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        ("predictor=dlrm", "Did you mean 'dlrmc'"),
        ("predictor.beta=1", "ambiguous"),
        ("dlrmc.bet=1", "lambda_mirna"),
        ("dlrmc.beta=-1", "must be above 0"),
        ("dlrmc.beta=nan", "must be above 0"),
        ("dlrmc.beta=abc", "Float"),
        ("datset=demo", "Did you mean 'dataset'"),
        ("kfold.folds=3", "no effect"),
        ("seed=-1", "seed must be"),
        ("seed=1 seed=2", "twice"),
        ("dlrmc.beta=range(1,1000000000)", "limit"),
        ("dlrmc.beta=range(1,200) dlrmc.alpha=range(1,200)", "limit"),
        ("dlrmc.beta=${nothing}", "nothing"),
        ("similarity=published", "MISIM"),
        ("similarity.disease=functional", "not defined for the disease"),
        ("protocol", "key=value"),
        ("rank_by=warm", "Did you mean 'warm_a"),
        ("rank_by=ap,warm_auc", "takes one name"),
        ("gip.bandwidth=2 predictor=rlsmda", "no run uses that similarity"),
        ("gip.bandwidth=2 predictor=popularity tune=nested", "no run uses that similarity"),
        (
            "rlsdma.eta=2",
            "Did you mean 'rlsmda'? Choose from: dataset, similarity, protocol, predictor, tune, or",
        ),
        ("tune=nested tune.groups=3 protocol=kfold", "tune.groups has no effect"),
        ("--release later.csv", "--release has no effect"),
        ("--independent", "--independent has no effect"),
        ("--jobs 2 --scheduler tcp://127.0.0.1:1", "--jobs has no effect"),
        ("--jobs 0", "at least 1"),
        ("dlrmc.beta=range(1,2,0)", "step other than 0"),
        ("hydra/launcher=joblib", "--jobs N"),
        ("hydra/sweeper=optuna", "tune=nested"),
        ("hydra.run.dir=here", "--out DIR"),
        ("--config-name mine", "needs that flag"),
        ("--fold-timeout 0", "above 0"),
        ("--tag nothing", "KEY=VALUE"),
        ("--tag status=ok", "set by mdabench"),
        ("--plugin missing.py", "No plugin file"),
    ],
)
def test_bad_input_gets_one_line_before_any_work(tmp_path, capsys, overrides, message):
    assert main(["compare", *overrides.split(), "--out", str(tmp_path / "out")]) == 2
    error = capsys.readouterr().err
    assert message in error
    assert error.count("\n") == 1
    assert not (tmp_path / "out").exists()


def test_own_yaml_files(tmp_path):
    folder = tmp_path / "my conf, é"
    files = {
        "predictor/strong.yaml": "defaults: [dlrmc, _self_]\nbeta: 4",
        "experiment/mine.yaml": "# @package _global_\ndefaults:\n  - override /protocol: kfold\n"
        "  - override /predictor: strong\nprotocol: {folds: 3}\nseed: 5",
    }
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True)
        (folder / name).write_text(text)
    (found,) = settings("experiment=mine", "strong.lambda_mirna=2", config_dir=folder)
    assert (found.predictor.label, found.predictor.plugin.name, found.seed) == ("strong", "dlrmc", 5)
    assert found.predictor.values.items() >= {"beta": 4, "lambda_mirna": 2}.items()
    assert found.protocol.values["folds"] == 3

    (folder / "experiment/mine.yaml").write_text("sweeps: [protocol=kfold]")
    with pytest.raises(InputError, match="@package _global_"):
        settings("experiment=mine", config_dir=folder)

    (folder / "predictor/strong.yaml").write_text("defaults: [dlrmc, _self_]\nbeat: 4")
    with pytest.raises(InputError, match="beat"):
        planned("predictor=strong", config_dir=folder)


@pytest.mark.parametrize(
    ("text", "values"),
    [("0.1,0.4,0.1", [0.1, 0.2, 0.3]), ("0.3,-0.1,-0.1", [0.3, 0.2, 0.1, 0]), ("0,3", [0, 1, 2])],
)
def test_a_range_leaves_out_its_end(text, values):
    assert [
        s.predictor.values["beta"] for s in settings("predictor=lsgsp", f"lsgsp.beta=range({text})")
    ] == values


DLRMC = "defaults:\n  - override /predictor: dlrmc\n  - override /protocol: kfold\n"


def experiment(folder, text, *overrides):
    (folder / "experiment").mkdir(exist_ok=True)
    (folder / "experiment/mine.yaml").write_text(f"# @package _global_\n{text}")
    return settings("experiment=mine", *overrides, config_dir=folder)


def test_an_experiment_in_hydras_other_forms(tmp_path):
    swept = DLRMC + "hydra:\n  mode: MULTIRUN\n  sweeper:\n    params:\n      predictor.beta: 0.25,1,4"
    assert [s.predictor.values["beta"] for s in experiment(tmp_path, swept)] == [0.25, 1, 4]
    by_name = DLRMC + "dlrmc: {beta: 4}\nkfold: {repeats: 10}"
    (found,) = experiment(tmp_path, by_name)
    assert (found.predictor.values["beta"], found.protocol.values["repeats"]) == (4, 10)
    assert experiment(tmp_path, by_name, "predictor.beta=2")[0].predictor.values["beta"] == 2
    assert experiment(tmp_path, by_name, "predictor=rlsmda")[0].predictor.label == "rlsmda"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("sweep:\n  - predictor=dlrmc", "'sweep'. Did you mean 'sweeps'"),
        ("sweeps: predictor=dlrmc", "must be a list"),
        (DLRMC + "dlrmc: {bta: 4}", "bta"),
        (DLRMC + "lsgsp: {beta: 4}", "no effect"),
        (DLRMC + "dlrmc: 4", "must hold parameters"),
        ("hydra: {run: {dir: here}}", "--out DIR"),
        ("hydra: {sweeper: {n_trials: 3}}", "tune=nested"),
        ("defaults:\n  - override /hydra/launcher: joblib", "--jobs N"),
    ],
)
def test_an_experiments_other_keys_are_refused(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        experiment(tmp_path, text)


def test_a_users_own_config_lies_under_the_experiment_and_the_overrides(tmp_path):
    (tmp_path / "config.yaml").write_text(
        "defaults:\n  - predictor: dlrmc\n  - _self_\npredictor: {beta: 2}\nseed: 3"
    )
    (tmp_path / "other.yaml").write_text("predictor: [lsgsp, rlsmda]\nprotocol: kfold")

    def chosen(found):
        return [(s.predictor.label, s.predictor.values.get("beta"), s.seed) for s in found]

    assert chosen(settings(config_dir=tmp_path)) == [("dlrmc", 2, 3)]
    assert chosen(settings("dlrmc.beta=1", "seed=0", config_dir=tmp_path)) == [("dlrmc", 1, 0)]
    assert chosen(experiment(tmp_path, DLRMC + "predictor: {beta: 4}")) == [("dlrmc", 4, 3)]
    assert [s.protocol.label for s in settings(config_dir=tmp_path, config_name="other")] == ["kfold"] * 2
    assert configured(config_dir=tmp_path, command="data").only_spec().dataset.name == "demo"
    with pytest.raises(InputError, match="Did you mean 'other'"):
        settings(config_dir=tmp_path, config_name="othr")


def test_an_unknown_key_gets_a_hint_and_a_short_list(tmp_path):
    (tmp_path / "config.yaml").write_text("dlrcm: {beta: 2}")
    with pytest.raises(InputError, match=r"Did you mean 'dlrmc'.*seed.*mdabench list") as error:
        settings(config_dir=tmp_path)
    assert "lsgsp" not in str(error.value)


def test_options_read_without_hydra_are_as_hydra_composes_them(monkeypatch):
    presets = [*Catalog.of(Request()).files("similarity"), "functional"]
    overrides = f"similarity={','.join(presets)}", "predictor=dlrmc", "protocol=kfold", "tune=nested"
    direct = configured(*overrides).combinations
    monkeypatch.setattr("mdabench.config.compose._self_contained", lambda *_: None)
    assert configured(*overrides).combinations == direct


def test_every_bundled_experiment_composes():
    catalog = Catalog.of(Request())
    counts = {name: len(settings(f"experiment={name}")) for name in catalog.names("experiment")}
    assert (counts["dlrmc_grid"], counts["dlrmc_learning_curve"], counts["lsgsp_curves"]) == (81, 17, 45)


def test_an_override_applies_to_every_sweep_of_an_experiment():
    assert {s.protocol.values["sample"] for s in settings("experiment=dlrmc_paper", "loocv.sample=9")} == {9}


def test_fields_that_omegaconf_rejects_still_work(tmp_path):
    file = plugin_file(
        tmp_path,
        """
        from typing import Callable, Literal

        @dataclass
        class Odd(Predictor):
            kind: Literal["a", "b"] = "a"
            sizes: tuple[int, ...] = (1, 2)
            link: Callable = np.tanh
            weight: "float" = 1

            def score(self, train):
                return train.associations
        """,
    )
    odd = planned(*SMALL, "predictor=odd", "odd.kind=b", "odd.sizes=[3,4]", "odd.weight=2", plugins=file)[1]
    assert (odd.spec.predictor.kind, odd.spec.predictor.sizes, odd.spec.predictor.link(0)) == ("b", (3, 4), 0)
    assert isinstance(odd.spec.predictor.weight, float)


def test_lists_and_quoted_text_can_be_swept():
    found = settings("predictor=command", "command.run=[a,'b c'],[d]")
    assert [s.predictor.values["run"] for s in found] == [["a", "b c"], ["d"]]


def test_a_calling_hydra_program_keeps_its_state(tmp_path):
    (tmp_path / "own.yaml").write_text("answer: 42")
    with initialize_config_dir(str(tmp_path), version_base=None):
        assert len(settings()) == 5
        assert compose("own").answer == 42


def test_cfg_prints_the_composed_config(capsys):
    assert main(["compare", "predictor=dlrmc", "-m", "predictor.beta=1,2", "--cfg", "job"]) == 0
    documents = list(yaml.safe_load_all(capsys.readouterr().out))
    assert [document["predictor"]["beta"] for document in documents] == [1, 2]


def test_help_and_list_show_every_option(capsys):
    with pytest.raises(SystemExit):
        main(["--help"])
    shown = capsys.readouterr().out
    assert main(["list"]) == 0
    listed = capsys.readouterr().out
    for name in ("hmdd2", "leak_free", "new_disease", "dlrmc", "nested", "dlrmc_paper"):
        assert name in shown
        assert name in listed
    assert "dlrmc.lambda_mirna=0.001" in listed
