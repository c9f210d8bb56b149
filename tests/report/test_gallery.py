"""Figures serve again only if they would come out the same."""

import io
from dataclasses import replace

import pandas as pd
import pytest
from matplotlib.figure import Figure
from matplotlib.image import imread

from helpers import board_of
from mdabench.report.figures.font import use_small_font
from mdabench.report.files import write_report
from mdabench.report.gallery import Gallery
from mdabench.report.pictures import Picture, Pictures


@pytest.fixture
def drawn(monkeypatch):
    """The sections that were drawn. Each drawing has bytes of its own."""
    sections = []

    def pictures(section):
        sections.append(section)
        png, pdf = (f"{form} {len(sections)}".encode() for form in ("png", "pdf"))
        return Pictures(main=[Picture("roc", "A title", "A caption", png, pdf)])

    monkeypatch.setattr("mdabench.report.figures.pictures", pictures)
    return sections


@pytest.fixture
def board(make_run, drawn, tmp_path):
    """Its report is in `tmp_path`."""
    found = board_of([make_run("popularity"), make_run("a", 1)])
    write_report(found, tmp_path)
    return found


def test_only_the_figures_are_reused_and_only_if_asked(board, drawn, tmp_path):
    (tmp_path / "report.html").write_text("edited")
    write_report(board_of(board.runs), tmp_path, ["another command"], reuse_figures=True)
    assert len(drawn) == 1
    assert all(text in (tmp_path / "report.html").read_text() for text in ("another command", "A caption"))
    assert (tmp_path / "figures/roc.pdf").read_bytes() == b"pdf 1"
    write_report(board, tmp_path)
    assert len(drawn) == 2


@pytest.mark.parametrize("name", ["figures/roc.png", "figures/roc.pdf", ".figures.json"])
@pytest.mark.parametrize("is_deleted", [False, True])
def test_an_edited_or_missing_file_is_drawn_again(board, tmp_path, name, is_deleted):
    path = tmp_path / name
    path.write_bytes(path.read_bytes().replace(b"A caption", b"Another").replace(b" 1", b" 7"))
    if is_deleted:
        path.unlink()
    write_report(board, tmp_path, reuse_figures=True)
    assert (tmp_path / "figures/roc.png").read_bytes() == b"png 2"


def test_nothing_is_reused_after_a_change_to_what_a_figure_shows(board, tmp_path, monkeypatch):
    yardstick, run = board.runs
    curves = pd.DataFrame({"fold": [0], "name": ["loss"], "step": [0], "value": [1.0]})
    changed_runs = [
        replace(run, manifest=replace(run.manifest, seconds=99)),
        replace(run, manifest=replace(run.manifest, inputs="unverified")),
        replace(run, ranks=run.ranks.assign(below=0)),
        replace(run, curves=curves),
    ]
    auc = board.measures["warm_auc"]
    changed_metrics = [
        replace(auc, title="another"),
        replace(auc, values=dict.fromkeys(auc.values, 0.5)),
        replace(auc, per_pair={key: own[::-1] for key, own in auc.per_pair.items()}),
    ]
    boards = [
        *(replace(board, runs=[yardstick, own]) for own in changed_runs),
        *(replace(board, measures={**board.measures, "warm_auc": own}) for own in changed_metrics),
        replace(board, rank_by="ap"),
        replace(board, reference="a"),
    ]
    assert Gallery(board, tmp_path).stored()
    assert [Gallery(own, tmp_path).stored() for own in boards] == [None] * len(boards)
    monkeypatch.setattr("mdabench.report.gallery._SOURCE", "edited")
    assert Gallery(board, tmp_path).stored() is None


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("label", "is_small"), [("AVA fit 0.5 \N{PLUS-MINUS SIGN} 1", True), ("Болезнь", False)]
)
def test_the_small_font_changes_no_pixel(label, is_small):
    def pixels(figure):
        figure.savefig(png := io.BytesIO(), format="png")
        return imread(io.BytesIO(png.getvalue()))

    usual, changed = Figure((3, 2)), Figure((3, 2))
    for figure in (usual, changed):
        figure.add_axes((0.6, 0.2, 0.3, 0.7), xlim=(-1, 1)).set_yticks([0.5], [label])
    use_small_font(changed)
    assert bool(changed.axes[0].get_xticklabels()[0].get_fontproperties().get_file()) == is_small
    assert (pixels(usual) == pixels(changed)).all()
