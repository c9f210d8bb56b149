import csv
import io
import re
import shutil

import numpy as np
import pandas as pd
import pytest
from rich.console import Console

from helpers import board_of, table_of
from mdabench.core.plugins import Published
from mdabench.report.csv_text import csv_bytes
from mdabench.report.figures import pictures
from mdabench.report.files import write_report
from mdabench.report.published import published_table
from mdabench.report.terminal import print_leaderboard
from mdabench.report.verdict import verdict
from mdabench_protocols import Holdout, Loocv, NewDisease, NewMirna

NAMES = ["<script>document.title='ran'</script>", "=1+1", "50%_&", r"$\nosuch$", "[red]a|b"]
CHROMIUM_FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]


def write(runs, out):
    return write_report(board_of(runs), out)


def printed(runs):
    console = Console(file=io.StringIO(), width=80)
    print_leaderboard(board_of(runs), console)
    return console.file.getvalue()


def verdicts(*runs, rank_by=None):
    return [verdict(section) for section in board_of(runs, rank_by).sections]


@pytest.fixture(scope="module")
def awkward_runs(make_run):
    """Users' text in every place that takes some."""
    shared = {"names": NAMES, "dataset": f"../{NAMES[0]}{NAMES[3]}", "notes": [*NAMES, "a\x1b[2Jb"]}
    sweep = [make_run(NAMES[3], n / 5, params={NAMES[2]: name}, **shared) for n, name in enumerate(NAMES)]
    tuned = {"tune": "nested", "params": {"k": 1}, "tuned": [{"folds": [0, 1], "params": {"k": 7}}]}
    return [
        make_run("popularity", **shared),
        *sweep,
        make_run(
            "=cmd", 0.1, citation=NAMES[0], published=[Published(0.9, source=NAMES[0])], **tuned, **shared
        ),
        make_run("broken", status=NAMES[0] + "[/bold]" + "x" * 200, **shared),
    ]


@pytest.fixture(scope="module")
def out(awkward_runs, tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    write(awkward_runs, folder)
    return folder


def test_every_figure_is_saved_as_png_and_pdf(out):
    names = ["roc", "roc_local", "precision_recall", "differences", "degree_mirna", "degree_disease", "time"]
    for name in ["roc_warm", *names]:
        assert (out / "figures" / f"{name}.png").read_bytes().startswith(b"\x89PNG")
        assert (out / "figures" / f"{name}.pdf").read_bytes().startswith(b"%PDF")
    assert len(list(out.glob("figures/sweep_*.png"))) == 1


def test_names_stay_text_in_csv_latex_and_markdown(out):
    with (out / "tables" / "diseases.csv").open(newline="") as file:
        assert {"'=1+1", "50%_&", NAMES[0]} <= {row[0] for row in csv.reader(file)}
    assert "'=cmd" in set(pd.read_csv(out / "leaderboard.csv")["predictor"])
    latex, markdown = ((out / "tables" / f"diseases.{suffix}").read_text() for suffix in ("tex", "md"))
    for text in (
        r"50\%\_\& &",
        r"\$\textbackslash{}nosuch\$ &",
        r"{[}red{]}a\textbar{}b",
    ):
        assert f"\n{text}" in latex
    assert r"\textless{}script" in latex
    for text in (r"50%\_&amp; |", "&lt;script&gt;", r"\$\\nosuch\$ |", r"\[red\]a\|b |"):
        assert f"\n| {text}" in markdown


def test_names_stay_text_in_a_terminal_80_columns_wide(awkward_runs):
    text = printed(awkward_runs)
    assert all(name in text for name in [*NAMES, "[/bold]"])
    assert "\x1b" not in text
    assert "\N{HORIZONTAL ELLIPSIS}" not in text


def test_the_report_holds_what_tuning_chose_and_the_citations(out):
    assert pd.read_csv(out / "tables" / "tuning.csv")[["folds", "chosen"]].values.tolist() == [
        ["1, 2", "k=7"]
    ]
    html = (out / "report.html").read_text()
    assert "=cmd [1] ran" in html
    assert '<ol class="small"><li>&lt;script&gt;' in html
    assert "<script" not in html


def test_a_browser_opens_it_offline_at_any_width(out):
    playwright = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("needs chromium on PATH")
    address, requests = (out / "report.html").as_uri(), []
    with playwright.sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=chromium, args=CHROMIUM_FLAGS).new_page()
        page.on("request", lambda request: requests.append(request.url))
        page.goto(address)
        for summary in page.locator("summary").all():
            summary.click()
        assert [url for url in requests if not url.startswith("data:")] == [address]
        assert page.title().startswith("mdabench")
        assert page.locator("script").count() == 0
        assert "beats popularity" in page.locator(".headline").inner_text()
        assert set(NAMES) <= set(page.locator("td").all_inner_texts())
        assert page.evaluate("[...document.images].filter(image => image.naturalWidth > 0).length") == 9
        for width in (1280, 360):
            page.set_viewport_size({"width": width, "height": 800})
            assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_csv_keeps_numbers_exact_and_formulas_as_text(tmp_path):
    frame = pd.DataFrame({"@name": ["=1+1", " -x", "mir-21", None], "score": [-0.1 - 0.2, 1e-300, 1 / 3, -2]})
    (tmp_path / "table.csv").write_bytes(csv_bytes(frame))
    with (tmp_path / "table.csv").open(newline="") as file:
        names, scores = zip(*csv.reader(file), strict=True)
    assert names == ("'@name", "'=1+1", "' -x", "mir-21", "")
    assert list(map(float, scores[1:])) == list(frame["score"])


def test_a_new_report_removes_the_last_ones_files_and_none_of_the_users(out, tmp_path, make_run):
    shutil.copytree(out, tmp_path, dirs_exist_ok=True)
    users = {tmp_path / "figures" / "mine.png", tmp_path / "tables" / "leaderboard.tex"}
    for path in users:
        path.write_text("mine")
    written = write([make_run("broken", status="it raised")], tmp_path)
    assert set(tmp_path.glob("*/*")) == users
    assert [path.name for path in written] == ["leaderboard.csv", "summary.csv", "report.html"]
    assert "No run finished" in (tmp_path / "report.html").read_text()


@pytest.mark.parametrize(
    ("skill", "words"),
    [
        (1, "beats popularity, which only counts links, by 0.1"),
        (0.09, "could be noise"),
        (-1, "No method beats"),
    ],
)
def test_the_verdict_says_whether_a_gain_is_real(make_run, skill, words):
    (found,) = verdicts(make_run("popularity"), make_run("a", skill))
    assert words in found.headline


def test_a_leaky_winner_does_not_lead_the_verdict(make_run):
    leaky = [make_run("a", 3, inputs="leaky", similarity="published")]
    first, second = verdicts(*leaky, make_run("popularity"), make_run("a", -1))
    assert first.headline.startswith("No method beats")
    assert second.headline.startswith("With leaky inputs: a leads")


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("known", [[[1, 0], [0, 1]], [[1, 0], [1, 0], [1, 1]], [[1, 1, 1], [0, 0, 0]]])
@pytest.mark.parametrize("protocol", [Loocv(), NewDisease(), NewMirna()])
def test_tiny_data_gets_a_verdict_that_claims_nothing(make_run, known, protocol):
    runs = [
        make_run(name, 9, known=np.array(known, float), protocol=protocol) for name in ("popularity", "a")
    ]
    text = " ".join(printed(runs).split())
    assert any(words in text for words in ("are not ranked", "could be noise", "No method beats"))
    assert "nan" not in text


def test_a_learning_curve_is_one_section(make_run, tmp_path):
    splits = [Holdout(fraction, repeats=2) for fraction in (0.8, 0.2, 0.5)]
    runs = [make_run(name, 1, protocol=split) for split in splits for name in ("popularity", "a")]
    assert "only counts links, in warm AUC at 3 of 3 points" in " ".join(printed(runs).split())
    figures = {path.stem for path in write(runs, tmp_path) if path.suffix == ".png"}
    assert figures == {"learning_curve", "learning_curve_global", "roc_warm"}


def test_a_series_compares_methods_on_shared_splits_only(make_run):
    easy, *hard = (Holdout(fraction, repeats=2) for fraction in (0.9, 0.1, 0.15))
    runs = [make_run(name, 0.3, protocol=split) for split in (easy, *hard) for name in ("popularity", "all")]
    runs.append(make_run("some", 0.1, protocol=easy))
    means = table_of(runs, "global_auc").groupby("predictor").global_auc.mean()
    assert means["some"] > means["all"]
    (found,) = verdicts(*runs, rank_by="global_auc")
    assert found.headline.startswith("all ")
    assert "On the 1 split that all methods share" in found.evidence
    (found,) = verdicts(*runs, make_run("other", protocol=hard[0]))
    assert found.headline == "The methods share no split, so none can be said to lead."


def test_the_verdict_says_when_no_test_could_run(make_run):
    runs = [make_run(name, 1, protocol=Holdout(x)) for x in (0.5, 0.8) for name in ("popularity", "a")]
    assert "No test could run" in verdicts(*runs, rank_by="ap")[0].headline
    assert "no test could run" in verdicts(*runs[:2], rank_by="ap")[0].headline


def test_the_first_sentence_names_unverified_inputs(make_run):
    (found,) = verdicts(make_run("popularity"), make_run("a", 1), make_run("b", -1, inputs="unverified"))
    assert found.headline.startswith("With unverified inputs to b: a leads")


def test_a_stand_in_decides_no_verdict_and_no_published_figure(make_run):
    runs = [
        make_run("popularity"),
        make_run("a", -1),
        make_run("b", 2, stand_in=True, published=[Published(0.9)]),
    ]
    (found,) = verdicts(*runs)
    assert found.headline.startswith("The stand-in method aside, no method beats")
    assert "b (stand-in)" in printed(runs)
    assert not published_table(board_of(runs)).rows


def test_the_terminal_ends_with_two_sentences_and_marks_in_words(make_run):
    runs = [make_run("popularity"), make_run("a", 1, tuned_on_dataset=True), make_run("b", external=True)]
    text = printed(runs)
    assert "tuned here (a): its defaults" in text
    assert "b (external)" in text
    assert len(re.findall(r"\.(?:\s|$)", text.split("\n\n")[-1])) == 2


def test_each_term_is_defined_where_it_first_stands(out):
    text = re.sub(r"<(style|title)>.*?</\1>|<[^>]+>", "", (out / "report.html").read_text(), flags=re.DOTALL)
    for term, start in [("warm AUC", ": The chance"), ("popularity", " is the method to beat")]:
        assert text.partition(term)[2].startswith(start)
    assert "degree-matched AUC: Global AUC against" in text


@pytest.mark.usefixtures("empty_figure_files")
def test_the_first_curve_is_that_of_the_metric_that_ranks(make_run):
    runs = [make_run("popularity"), make_run("a", 1)]
    for metric in ("warm_auc", "local_auc"):
        (group,) = board_of(runs, metric).sections
        assert pictures(group).main[0].title == f"ROC curve of {group.metric.title}"


@pytest.mark.usefixtures("empty_figure_files")
def test_the_report_shows_the_command_date_and_version(make_run, tmp_path):
    run = make_run("a", finished="2030-05-06T07:08:09", versions={"mdabench": "9.9"})
    write_report(board_of([run]), tmp_path, ["mdabench compare 'x=<b>'"])
    html = (tmp_path / "report.html").read_text()
    assert "<code>mdabench compare &#39;x=&lt;b&gt;&#39;</code>" in html
    assert "Run on 2030-05-06 with mdabench 9.9." in html


@pytest.mark.usefixtures("empty_figure_files")
def test_a_grid_gets_a_heat_map_and_a_short_leaderboard(make_run, tmp_path):
    grid = [{"x": x, "tied": 2 * x, "y": y} for x in range(5) for y in range(5)]
    runs = [make_run("popularity"), *(make_run("a", p["x"] + p["y"] / 9, params=p) for p in grid)]
    assert "leaderboard.csv has 16 more runs" in printed(runs)
    assert [path.name for path in write(runs, tmp_path) if "sweep" in path.name] == [
        "sweep_a.png",
        "sweep_a.pdf",
    ]
    assert (tmp_path / "tables" / "leaderboard.md").read_text().count("| a ") == 25


@pytest.mark.usefixtures("empty_figure_files")
def test_parameters_tuned_one_after_another_each_get_a_curve(make_run, tmp_path):
    steps = [(x, 5, 5) for x in range(4)] + [(2, y, 5) for y in range(4)] + [(2, 3, z) for z in range(4)]
    runs = [make_run("a", sum(step) / 9, params=dict(zip("xyz", step, strict=True))) for step in steps]
    names = {path.stem for path in write([make_run("popularity"), *runs], tmp_path)}
    assert names >= {"sweep_a_x", "sweep_a_y", "sweep_a_z"}


def test_published_figures_stand_beside_full_and_sampled_measurements(make_run):
    quoted, papers = {"published": [Published(0.9174)]}, {"similarity": "published", "inputs": "leaky"}
    runs = [
        make_run("fast", 1.0, protocol=Loocv(), **papers, **quoted),
        make_run("fast", 0.5, protocol=Loocv(), **quoted),
        make_run("slow", 0.5, protocol=Loocv(sample=40), **quoted),
    ]
    auc = [f"{table_of([run])['global_auc'].item():.4f}" for run in runs]
    fast, slow = (row[2:] for row in published_table(board_of(runs)).rows)
    assert fast == ["0.9174", f"{auc[0]} (leaky)", auc[1]]
    unverified = make_run("fast", 0.5, protocol=Loocv(), inputs="unverified", **quoted)
    assert published_table(board_of([unverified])).rows[0][-1] == f"{auc[1]} (unverified)"
    assert slow[:2] == ["0.9174", "not run"]
    assert slow[2].startswith(f"{auc[2]}\nsample=40; 95% interval 0.")
