"""Lists with PubMed ids or years, and the attribute `reports` that they give."""

import pytest

from mdabench import InputError, compare, load_dataset
from mdabench.data import read_pair_list
from mdabench_files.dates import pubmed_ids, years

PAIRS = ["hsa-mir-1,Asthma", "hsa-mir-2,Glioma", "hsa-mir-2,Asthma"]
IDS, YEARS = [23456789, 12345678, 9876543], [2013, 2002, 1998]


def table(header, *columns):
    rows = [",".join(map(str, cells)) for cells in zip(PAIRS, *columns, strict=True)]
    return "\n".join(rows if header is None else [f"miRNA,disease,{header}", *rows])


def reports(dataset, *columns):
    """By name, with 0 for no date."""
    rows = dataset.attributes["reports"].values.fillna(0)[["row", "column", *(columns or ["time"])]]
    return sorted((dataset.mirnas[i], dataset.diseases[j], *rest) for i, j, *rest in rows.to_numpy(object))


def dated(times):
    return sorted((*pair.split(","), time) for pair, time in zip(PAIRS, times, strict=True))


def test_cells():
    one = ["12345678", " 12345678.0", "12345678,00", "12,345,678", "PMID: 12345678", "PubMed:12345678."]
    one += ["https://pubmed.ncbi.nlm.nih.gov/12345678/", "Li 2019 (PMID 12345678)", "10.1/55; 12345678"]
    one += ["12345678 (2022)", "Oncogene 2019; 38(12); PMID 12345678"]
    assert {cell: pubmed_ids(cell) for cell in one} == {cell: [12345678] for cell in one}
    two = ["123;4567", "123, 4567", "123|4567", "123 and 4567", "[123, 4567]", "PMID: 123\nPMID: 4567"]
    assert {cell: pubmed_ids(cell) for cell in two} == {cell: [123, 4567] for cell in two}
    none = ["", "NA", "0", "-1", "1.23457E+07", "123.5", "123456789", "PMC123", "Li 2019", "10.1093/123"]
    assert not [*filter(pubmed_ids, none)]
    assert pubmed_ids("PMID: 1, " * 100 + "et al") == [1] * 100
    assert [*map(years, ["2019.0", "2,019", "2019-05-01", "Jan 5, 2019"])] == [[2019]] * 4
    assert years("2018; 2019") == [2018, 2019]
    assert not [*filter(years, ["2018-2019", "2018/19", "19", "12019", "n.d."])]


@pytest.mark.parametrize(
    ("headings", "times"),
    [
        (["pmid", "PMID(s)", "PubMed ID", "pubmed_id", "Reference", None], IDS),
        (["year", "Publication Year", "year of publication", "pub_date", None], YEARS),
    ],
)
def test_headings(headings, times, read, write):
    for heading in headings:
        dataset = read(write(table(heading, [f"{time}.0" for time in times])))
        assert reports(dataset) == dated(times), heading
        assert ("pmid" in dataset.attributes["reports"].values) == (times is IDS)


def test_a_named_column_of_years_is_not_read_as_ids(read, write):
    dataset = read(write(table("when", [2013, "in press", "March 1998"])), date_column="when")
    assert reports(dataset) == dated([2013, 0, 1998])
    assert "pmid" not in dataset.attributes["reports"].values


def test_ids_come_before_years_unless_there_are_none(read, write):
    both = write(table("year,pmid", YEARS, IDS))
    assert reports(read(both), "pmid") == reports(read(both)) == dated(IDS)
    assert reports(read(both, date_column="year")) == dated(YEARS)
    assert not read(both, date_column="none").attributes
    no_ids = read(write(table("year,pmid", YEARS, ["PMC1"] * 3)))
    assert reports(no_ids) == dated(YEARS)
    assert "Column 4 ('pmid') holds no PubMed id: it has 'PMC1'." in no_ids.notes


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (
            table("PMID1,PMID2,year", IDS, IDS[::-1], YEARS),
            "3 ('PMID1') and 4 ('PMID2') each hold PubMed ids",
        ),
        (table("year added", YEARS), "If column 3 ('year added') says when"),
    ],
)
def test_in_doubt_the_pairs_load_without_dates(text, cause, read, write):
    dataset = read(write(text))
    assert dataset.pairs == 3 and not dataset.attributes
    assert any(cause in note and "--date-column" in note for note in dataset.notes)
    assert reports(read(write(text), date_column="3")) in (dated(IDS), dated(YEARS))


def test_forecast_says_why_there_are_no_dates(write, tmp_path):
    data = {"path": write(table("PMID1,PMID2", IDS, IDS)), "offline": True}
    with pytest.raises(InputError, match=r"each hold PubMed ids\. Choose one with --date-column"):
        compare("protocol=forecast", "predictor=popularity", data=data, out=tmp_path / "results")


@pytest.mark.parametrize("mark", [";", "; ", "|"])
def test_several_ids_in_every_row_are_not_taken_for_columns(mark, read, write):
    dataset = read(write(table("pmid", [f"{first}{mark}30000000" for first in IDS])))
    assert reports(dataset) == sorted(dated(IDS) + dated([30000000] * 3))


def test_other_numbers_are_no_dates(read, write):
    path = write(table("gene_id,remark", IDS, ["Li 2019", "Wu 2020", "Ma 2021"]))
    assert not read(path).attributes and not read(path).notes
    with pytest.raises(InputError, match="holds names"):
        read(path, date_column="disease")
    with pytest.raises(InputError, match=r"line 2: .* should hold PubMed ids or years .* 'up'"):
        read(write(table("change", ["up"] * 3)), date_column="change")


MESSY = """miRNA,disease,label,PMID,category,causal
hsa-mir-9,Asthma,0,111,none,no
hsa-miR-29a/b,Glioma; Asthma,1,222;333,target,yes
,Asthma,1,444,lost,no
hsa-miR-29a-3p,glioma,1,555,tissue,no
hsa-mir-29a,Glioma,1,555,tissue,no
hsa-miR-5/6,Asthma,1,in press,tissue,
"""


def test_reports_follow_their_pairs(read, write):
    dataset = read(write(MESSY))
    found = {(m.lower(), *rest) for m, *rest in reports(dataset, "time", "category", "causal")}
    assert found == {
        *(
            (mirna, disease, time, "target", True)
            for mirna in ("hsa-mir-29a", "hsa-mir-29b")
            for disease in ("Asthma", "Glioma")
            for time in (222, 333)
        ),
        ("hsa-mir-29a", "Glioma", 555, "tissue", False),
        *((mirna, "Asthma", 0, "tissue", False) for mirna in ("hsa-mir-5", "hsa-mir-6")),
    }
    assert len(dataset.attributes["reports"].values) == len(found)
    assert dataset.notes[-1] == (
        "Dated the pairs by the PubMed ids of column 4 ('PMID'), from 222 to 555. "
        "Found no date in 1 row ('in press'), which leaves 2 pairs with none."
    )
    assert dataset.details["Rows with no date"] == ["line 7: 'in press'"]
    header, *rows = MESSY.splitlines()
    assert read(write("\n".join([header, *rows[::-1]]))).fingerprint == dataset.fingerprint
    assert not any("Dated" in note for note in read_pair_list(write(MESSY)).notes)


def test_added_names_and_independent_leave_the_reports_alone(write):
    data = {"path": write(table("pmid", IDS)), "offline": True}
    wider = load_dataset(data=data).with_names({"mirna": ["hsa-let-7a"], "disease": ["Acne"]})
    assert (wider.mirnas[0], wider.diseases[0]) == ("hsa-let-7a", "Acne")
    assert reports(wider) == dated(IDS)
    with pytest.raises(InputError, match="--independent has no effect"):
        load_dataset(data=data, independent=True)
    similarity = write(",Asthma,Glioma\nAsthma,1,0.2\nGlioma,0.2,1\n", "similarity.csv")
    declared = load_dataset(data={**data, "disease_similarity": similarity}, independent=True)
    origins = {name: own.origin for name, own in declared.attributes.items()}
    assert origins.pop("reports") == "independent"
    assert set(origins.values()) == {"declared"}
