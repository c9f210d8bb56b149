"""Reasons, cold starts, track records and the page. test_predict.py has the lists themselves."""

import re
from dataclasses import dataclass, replace
from datetime import date

import numpy as np
import pandas as pd
import pytest

import mdabench
from mdabench import Attribute, Dataset, InputError, Predictor, SideInformation, Superseded
from mdabench.data import Thesaurus, Vocabulary, term_keys

TREE = {"C1": "Cancer", "C1.1": "Lung Cancer", "C1.1.1": "Small Cell", "C1.1.2": "Large Cell", "C2": "Gout"}
HEADINGS = dict(zip(term_keys(TREE.values()), TREE.values(), strict=True)) | {"D000002": "Lung Cancer"}
VOCABULARY = Vocabulary(HEADINGS, thesaurus=Thesaurus(TREE))
MIRNAS = ["hsa-mir-1", "hsa-mir-2", "hsa-mir-3", '<script>alert("4")</script>']
DISEASES = ["Cancer", "Lung Cancer", "Small Cell", "Gout"]
REPORTS = pd.DataFrame(
    [(0, 2, 11), (0, 2, 31), (1, 0, 12), (2, 1, 13), (1, 3, 14), (0, 3, 15), (3, 3, 30), (2, 2, np.nan)],
    columns=["row", "column", "time"],
)
SEMANTIC = np.array([[1, 0.5, 0.2, 0], [0.5, 1, 0.6, 0], [0.2, 0.6, 1, 0], [0, 0, 0, 1]])


def small(reports=REPORTS, **fields):
    """As hmdd2, it has a finished semantic matrix and no tree of its own."""
    pairs = np.zeros((4, 4))
    pairs[reports["row"], reports["column"]] = 1
    known = SideInformation(disease_matrices={"semantic": SEMANTIC}).as_independent()
    dated = {"reports": Attribute(reports.assign(pmid=reports["time"]), "pair", "independent")}
    return Dataset(pairs, MIRNAS, DISEASES, known, attributes=dated, vocabulary=VOCABULARY, **fields)


@dataclass
class BySimilarDiseases(Predictor):
    def score(self, train):
        return train.associations @ train.disease_similarity


@pytest.fixture
def predict(tmp_path):
    def call(dataset=None, predictor=BySimilarDiseases, **keywords):
        return mdabench.predict(dataset=dataset or small(), predictor=predictor, out=tmp_path, **keywords)

    return call


def test_each_row_names_its_known_pairs_and_their_papers(predict):
    table = predict(small(papers=lambda: [("miR-2-5p", "D000002", 99)]), disease="Lung Cancer")
    assert table["mirna"].tolist()[:2] == ["hsa-mir-1", "hsa-mir-2"]
    assert table["known_in_subtype"].tolist() == ["Small Cell", "", ""]
    assert table["known_in_parent"].tolist() == ["", "Cancer", ""]
    assert table["reported_in"].tolist() == ["", "99", ""]
    first, second = table["reason"][0].split(" | ")
    assert first == "hsa-mir-1 in Small Cell (subtype; PMID 31, 11)"
    assert re.fullmatch(r"hsa-mir-3 in Lung Cancer \(similarity 0\.\d\d; PMID 13\)", second)


def test_a_disease_that_the_dataset_lacks_is_a_cold_start_with_a_fit_of_its_own(predict, capsys):
    table = predict(disease=["large cell", "Cancer"])
    cold, warm = (table[table["disease"] == name] for name in ("Large Cell", "Cancer"))
    assert cold["mirna"].tolist() == ["hsa-mir-3", "hsa-mir-2", "hsa-mir-1", MIRNAS[3]]
    assert cold["known_in_parent"].tolist() == ["Lung Cancer", "Cancer", "", ""]
    assert (set(cold["marks"]), set(warm["marks"])) == ({"cold start"}, {""})
    assert "has no pair of Large Cell, so this list can draw only on" in capsys.readouterr().err
    assert warm["score"].tolist() == predict(disease="Cancer")["score"].tolist()
    with pytest.raises(InputError, match="no effect"):
        predict(disease="Large Cell", isolated=True)


def test_a_cold_start_with_nothing_similar_says_so(predict, capsys):
    assert set(predict(small(REPORTS[REPORTS["column"] != 3]), disease="Gout")["marks"]) == {"cold start"}
    assert "no disease with pairs is similar to it" in capsys.readouterr().err


@dataclass
class Spy(Predictor):
    def score(self, train):
        reports = train.attribute("reports")
        SEEN.append((int(train.associations.sum()), sorted(reports["time"].fillna(-1))))
        return np.zeros((4, 4))


SEEN = []


def test_the_track_record_is_of_a_fit_that_saw_nothing_later_or_undated(predict):
    predict(predictor=Spy, disease="Gout")
    assert SEEN == [(5, [11, 12, 13, 14, 15]), (7, [-1, 11, 12, 13, 14, 15, 30, 31])]


def test_the_track_record_by_hand(tmp_path, capsys):
    name, options = "Simulated Disease 1", {"predictor": "rlsmda", "out": tmp_path}
    (record,) = mdabench.predict(disease=name, **options).attrs["track_record"]
    assert f"{record['hits']:g} of the top 20 were reported next" in capsys.readouterr().err

    demo = mdabench.load_dataset("demo")
    later = demo.attributes["reports"].values.query("time > 450")
    pairs = demo.associations.copy()
    pairs[later["row"], later["column"]] = 0
    then = mdabench.predict(
        dataset=replace(demo, associations=pairs, attributes={}), disease=name, top=999, **options
    )
    reported = then["mirna"].isin([demo.mirnas[row] for row in later.query("column == 0")["row"]])
    assert (record["cut"], record["candidates"], record["confirmed"]) == (450, len(then), reported.sum())
    assert record["hits"] == reported[:20].sum()
    assert record["chance_hits"] == pytest.approx(20 * reported.mean())
    assert not (tmp_path / "candidates_track_record.csv").exists()  # the second dataset has no dates


@dataclass
class NeedsAllPairs(Predictor):
    def score(self, train):
        if train.associations.sum() < 7:
            raise ValueError("too few")
        return train.associations


@pytest.mark.parametrize(
    ("dataset", "predictor", "cause"),
    [
        (small(), NeedsAllPairs, "too few"),
        (small(REPORTS.assign(time=1)), BySimilarDiseases, "two dates"),
        (small(), BySimilarDiseases, "no new pair"),
    ],
)
def test_a_list_says_why_it_has_no_track_record(predict, capsys, dataset, predictor, cause):
    assert predict(dataset, predictor, disease="Cancer").attrs["track_record"] == []
    assert re.search(f"No track record: .*{cause}", capsys.readouterr().err)


def test_the_page_links_out_and_keeps_names_as_text(predict, tmp_path):
    predict(small(name="old", superseded=Superseded(2013, by="new")), disease="Lung Cancer")
    page = (tmp_path / "candidates.html").read_text()
    assert "<script" not in page
    assert "&lt;script&gt;alert(" in page
    assert f"old ends in 2013, {date.today().year - 2013} years ago" in page
    assert "use dataset=new" in page
    addresses = re.findall(r'href="(https:[^"]+)"', page)
    assert "https://www.mirbase.org/results/?query=hsa-mir-1" in addresses
    assert "https://meshb.nlm.nih.gov/record/ui?ui=D000002" in addresses
    assert "https://pubmed.ncbi.nlm.nih.gov/31/" in addresses
    assert sum("%22miR-1%22" in address and "Lung+Cancer" in address for address in addresses) == 1


def test_simulated_names_get_no_links(tmp_path):
    mdabench.predict("predictor=popularity", all=True, out=tmp_path)
    assert "https:" not in (tmp_path / "candidates.html").read_text()


def test_an_old_release_on_real_data(real_data, tmp_path, capsys):
    table = mdabench.predict(
        "dataset=hmdd2", "predictor=popularity", disease="lung cancer", top=1, out=tmp_path
    )
    assert table["mirna"][0] == "hsa-mir-16"
    assert "Carcinoma, Non-Small-Cell Lung" in table["known_in_subtype"][0]
    assert "PMID" in table["reason"][0]
    assert "hmdd2 ends in 2013" in capsys.readouterr().err


def test_loci_are_listed_once_and_a_name_with_no_pairs_cannot_be_isolated(tmp_path):
    links = np.array([[1, 0, 0], [0, 0, 0], [1, 0, 0], [0, 1, 0]])
    mirnas = ["hsa-mir-16-1", "hsa-mir-16-2", "hsa-mir-21", "hsa-mir-22"]
    dataset = Dataset(links, mirnas, ["a", "b", "c"], vocabulary=Vocabulary())
    options = {"dataset": dataset, "predictor": "popularity", "similarity": "gip", "out": tmp_path}
    assert list(mdabench.predict(disease="b", **options)["mirna"]) == ["hsa-mir-16-1", "hsa-mir-21"]
    with pytest.raises(InputError, match="no pair of c to erase"):
        mdabench.predict(disease="c", isolated=True, **options)
