"""Seeds as repeats, the table across datasets, the reference, and what tuning and training leave behind."""

import itertools
import shutil
import subprocess
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from matplotlib.text import Text

from helpers import board_of, table_of
from mdabench import InputError
from mdabench.analysis.frame import summary
from mdabench.analysis.labels import check_reference
from mdabench.report.across import dataset_tables
from mdabench.report.files import write_report
from mdabench.report.latex_text import latex_text
from mdabench.report.tables import inner_scores_table, reference_table
from mdabench.report.verdict import verdict
from mdabench_protocols import Loocv

SKILLS = {"popularity": 0, "ours": 1, "ablated": 0.3}
NAMES = ["β-Thalassemia, ≥ grade Ⅲ", "Ménière's & Sjögren’s 50%", "TGF-Β1 ΔΩ ≤ 5 µg", "肝癌 þ", "x" * 150]  # noqa: RUF001


@pytest.fixture(scope="module")
def seeded(make_run):
    return [make_run(name, skill, seed=seed) for seed in range(3) for name, skill in SKILLS.items()]


def test_seeds_give_one_leaderboard_of_means_and_deviations(seeded):
    board = board_of(seeded)
    assert len(board.sections) == 1
    means, by_seed = summary(board).set_index("predictor"), table_of(seeded).groupby("predictor")
    assert list(means.index) == ["ours", "ablated", "popularity"]
    for metric in ("warm_auc", "ap", "mcc", "recall_top_20"):
        assert means[metric].to_dict() == pytest.approx(by_seed[metric].mean().to_dict())
        assert means[f"{metric}_sd"].to_dict() == pytest.approx(by_seed[metric].std().to_dict())
    assert set(means["marks"]) == {""}
    assert means.loc["ours", "vs_popularity_low"] > 0


def test_seeds_that_change_nothing_are_no_sweep_and_narrow_nothing(make_run):
    yardstick = make_run("popularity", protocol=Loocv())
    runs = [make_run("a", 1, protocol=Loocv(), seed=seed) for seed in range(3)]
    three, one = (summary(board_of([yardstick, *own])).iloc[0] for own in (runs, runs[:1]))
    assert (three["marks"], three["warm_auc_sd"], three["seed"]) == ("", 0, "0,1,2")
    assert three["vs_popularity_low"] == pytest.approx(one["vs_popularity_low"], abs=1e-6)


def test_a_failed_seed_leaves_no_mean(seeded, make_run):
    runs = [*seeded[:-1], make_run("ablated", seed=2, status="it raised")]
    row = summary(board_of(runs)).set_index("predictor").loc["ablated"]
    assert row["status"] == "it raised"
    assert np.isnan(row["warm_auc"])


@pytest.mark.usefixtures("empty_figure_files")
def test_the_table_across_datasets_has_bold_bests_and_mean_ranks(make_run, known, tmp_path):
    skills = {"one": {"a": 2, "b": 1, "c": 3}, "two": {"a": 2, "b": -1}}
    runs = [
        make_run(name, skill, known=known[: 50 + len(own)], dataset=dataset)
        for dataset, own in skills.items()
        for name, skill in ({"popularity": 0} | own).items()
    ]
    write_report(board_of(runs), tmp_path)
    table = pd.read_csv(tmp_path / "tables" / "datasets.csv", index_col=0)
    # c lacks a dataset, so it takes no place from the others.
    assert table["mean rank"].dropna().to_dict() == {"a": 1, "b": 2.5, "popularity": 2.5}
    assert table["one warm AUC"].idxmax() == "c"
    best = f"{table.loc['c', 'one warm AUC']:.4f}"
    assert f"| c | **{best}** |" in (tmp_path / "tables" / "datasets.md").read_text()
    assert rf"c & \textbf{{{best}}}" in (tmp_path / "tables" / "datasets.tex").read_text()


def test_leaky_runs_stay_out_of_that_table(make_run, known):
    runs = [make_run(name, known=known[:size]) for size in (50, 60) for name in ("popularity", "a")]
    (table,) = dataset_tables(board_of([*runs, make_run("b", 3, inputs="leaky")]).sections)
    assert {row[0] for row in table.rows} == {"popularity", "a"}


def test_every_method_is_paired_with_the_reference(seeded):
    (group,) = board_of(seeded, reference="ablated").sections
    names, means, differences, *_ = zip(*reference_table(group, group.reference).rows, strict=True)
    assert names == ("ablated", "ours", "popularity")
    assert differences[1] == f"{means[1].mean - means[0].mean:+.4f}"
    assert verdict(group).detail == "The reference, ablated, is clearly behind ours."


def test_a_reference_names_one_run(make_run):
    sweep = [make_run("a", k, params={"k": k}, default_params={"k": 0}).manifest for k in (1, 2)]
    check_reference(sweep, "a k=2")
    with pytest.raises(InputError, match="several settings"):
        check_reference(sweep, "a")
    with pytest.raises(InputError, match="Unknown reference 'b'"):
        check_reference(sweep, "b")


def test_tuning_shows_every_settings_inner_score(make_run):
    def choice(fold, winner, scores):
        tried = [{"params": {"k": k}, "score": score} for k, score in enumerate(scores)]
        return {"folds": [fold], "params": {"k": winner}, "tried": tried}

    run = make_run("a", tune="nested", tuned=[choice(0, 1, [0.5, 0.7, 0.6]), choice(1, 2, [0.5, 0.7, 0.9])])
    table = inner_scores_table(board_of([run]).sections[0]).frame
    assert table["setting"].tolist() == ["k=2", "k=1", "k=0"]
    assert table["inner warm AUC"].tolist() == pytest.approx([0.75, 0.7, 0.5])
    assert table["times chosen"].tolist() == [1, 1, 0]


def test_letters_are_spelled_for_pdflatex():
    assert latex_text("β ≥ é Ⅲ Δ") == r"$\beta$ $\geq$ \'{e} III $\Delta$"


@pytest.fixture(scope="module")
def crowded(make_run, tmp_path_factory):
    """A report of 30 methods, and the pairs of labels that overlap or leave a figure."""
    points = [(fold, "loss", step, 1 / (step + fold + 1)) for fold in range(5) for step in range(9)]
    curves = pd.DataFrame(points, columns=["fold", "name", "step", "value"])
    marks = [{"tuned_on_dataset": True}, {"reconstruction": "x"}, {"inputs": "unverified", "external": True}]
    names = ["popularity", *(f"{'long_name_' * (n % 4)}method_{n}" for n in range(29))]
    runs = [
        make_run(name, n / 20, seed=seed, names=NAMES, dataset=NAMES[0], **(marks[n % 3] if n else {}))
        for seed in (0, 1)
        for n, name in enumerate(names)
    ]
    runs[-1] = replace(runs[-1], curves=curves)
    out = tmp_path_factory.mktemp("crowded")
    return out, label_faults(board_of(runs, reference="method_0"), out)


def label_faults(board, out):
    faults, save = [], Figure.savefig

    def inspect_and_save(figure, *arguments, **options):
        if options["format"] == "png":
            faults.extend(overlaps(figure))
        save(figure, *arguments, **options)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Figure, "savefig", inspect_and_save)
        write_report(board, out)
    return faults


def overlaps(figure):
    figure.draw_without_rendering()
    unseen = []
    for axis in (axis for axes in figure.axes for axis in (axes.xaxis, axes.yaxis)):
        low, high = sorted(axis.get_view_interval())
        unseen += [tick.label1 for tick in axis.get_major_ticks() if not low <= tick.get_loc() <= high]
    texts = [
        text for text in figure.findobj(Text) if text.get_text() and text.get_visible() and text not in unseen
    ]
    boxes = [(text.get_text(), text.get_window_extent().padded(-0.5)) for text in dict.fromkeys(texts)]
    yield from (text for text, box in boxes if figure.bbox.count_contains(box.corners()) < 4)
    yield from ((a[0], b[0]) for a, b in itertools.combinations(boxes, 2) if a[1].overlaps(b[1]))


def test_labels_in_figures_do_not_overlap(crowded):
    out, faults = crowded
    assert not faults, faults
    assert (out / "figures" / "training_method_28_loss.png").exists()


def test_labels_of_sweeps_do_not_overlap(make_run, tmp_path):
    grid = [{"lambda_mirna": 10.0**x, "lambda_disease": 3.0**-y} for x in range(-4, 5) for y in range(3)]
    runs = [make_run("a", n / 30, params=params) for n, params in enumerate(grid)]
    runs += [make_run("b", n / 20, params={"rate": 1.7**-n}) for n in range(12)]
    faults = label_faults(board_of([make_run("popularity"), *runs]), tmp_path)
    assert not faults, faults


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex on PATH")
def test_every_table_compiles_and_fits_the_page(crowded):
    out, _ = crowded
    inputs = "".join(rf"\input{{tables/{path.stem}}}\clearpage" for path in out.glob("tables/*.tex"))
    start = r"\documentclass{article}\usepackage{booktabs,graphicx}\begin{document}"
    (out / "all.tex").write_text(start + inputs + r"\end{document}")
    done = subprocess.run(["pdflatex", "-interaction=nonstopmode", "all.tex"], cwd=out, capture_output=True)
    log = (out / "all.log").read_text(errors="replace")
    assert done.returncode == 0, log[-2000:]
    assert not [
        line
        for line in log.splitlines()
        if any(word in line for word in ("Overfull", "too large", "Missing"))
    ]
    assert (out / "tables" / "leaderboard.tex").read_text().count(r"\begin{table}") <= 4
