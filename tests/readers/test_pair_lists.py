import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from mdabench import InputError
from mdabench.data import read_pair_list
from mdabench_files.name_files import read_aliases

PAIRS = [
    ("hsa-mir-21", "Breast Neoplasms"),
    ("hsa-let-7a", "Carcinoma, Hepatocellular"),
    ("hsa-mir-21", "Diabetes Mellitus, Type 2"),
    ("hsa-mir-155", "Breast Neoplasms"),
]


def lines(pattern, head="", tail=""):
    return head + "".join(pattern.format(m=m, d=d, i=i) + "\n" for i, (m, d) in enumerate(PAIRS)) + tail


LAYOUTS = {
    "bare": lines("{m}\t{d}"),
    "header": lines('{m},"{d}"', "miRNA,disease\n"),
    "unknown header": lines('{m},"{d}"', "foo,bar\n"),
    "diseases first": lines("{d};{m}"),
    "copied from MATLAB": lines("'{m}'\t'{d}'"),
    "all quoted": lines('"{m}"\t"{d}"'),
    "space after comma": lines('{m}, "{d}"'),
    "single spaces": lines("{m} {d}"),
    "single spaces, diseases first": lines("{d} {m}"),
    "aligned": lines("{m:14}{d:30}200{i}"),
    "R": lines('"{i}" "{m}" "{d}"', '"mirna" "disease"\n'),
    "pandas": lines('{i},{m},"{d}"', ",0,1\n"),
    "title, totals": lines("{m}\t{d}", "My export\nRows\t4\n\nmiRNA ID\tDisease name\n", "Total\t4\n"),
    "two exports joined": lines("{m}\t{d}", "mir\tdisease\n") * 2,
    "id and name": lines("{m}\tD00{i}\t{d}", "mirna\tdisease_id\tdisease_name\n"),
    "HMDD v2.0": lines("{i}\t{m}\t{d}\t1796583{i}\tThe miRNA was lost in this cancer, as was shown before"),
    "HMDD v4.0": lines(
        'other\t1796583{i}\t{m}\t{d}\t"Stray quote', "code\tPMID\tmiRNA\tdisease\tdescription\n"
    ),
    "miR2Disease": lines(
        "{m}\t{d}\tup-regulated\tmicroarray\t2008\tA long title about a kind of cancer\nwrapped."
    ),
    "dbDEMC": lines("{m}\t{m}-3p\t{d}\tcancer vs normal", "miRNA_ID\tmiRBase_update\tCancer_Type\tDesign\n"),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_layouts(layout, write, read, pairs_of):
    assert pairs_of(read(write(LAYOUTS[layout]))) == set(PAIRS)


@pytest.mark.parametrize(
    ("encoding", "disease"),
    [("utf-8-sig", "Sjögren Syndrome"), ("utf-16", "肺癌"), ("cp1252", "Behçet Syndrome"), ("gbk", "乳腺癌")],
)
def test_encodings(encoding, disease, write, read):
    path = write(f"miRNA,disease\r\nhsa-mir-21,{disease}\r\nhsa-mir-1,{disease}\r\n", encoding=encoding)
    assert read(path).diseases == (disease,)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=15)
@given(st.permutations([*PAIRS, ("hsa-miR-21-5p", "breast neoplasms"), ("hsa-mir-9", "BREAST NEOPLASMS")]))
def test_row_order_changes_nothing(write, read, rows):
    shuffled, ordered = (read(write("".join(f"{m}\t{d}\n" for m, d in r))) for r in (rows, sorted(rows)))
    assert shuffled.fingerprint == ordered.fingerprint
    assert shuffled.pairs == 5


def test_every_row_is_accounted_for(write, read):
    text = lines("{m}\t{d}", tail="hsa-miR-21-3p\tbreast neoplasms\nhsa-mir-9\t\n#N/A\tAsthma\n")
    assert read(write(text)).notes == (
        "Left out 2 rows with no miRNA or no disease.",
        "Merged 4 miRNA names into 3.",
        "Merged 4 disease names into 3.",
        "Collapsed 5 listed pairs into 4 distinct ones.",
    )
    assert read(write(text), keep_names=True).pairs == 5


@pytest.mark.parametrize("head", ["", "miRNA\tdisease\tlabel\n"])
def test_sampled_negatives_are_not_pairs(head, write, read, pairs_of):
    path = write(lines("{m}\t{d}\t1", head, "hsa-let-7a\tBreast Neoplasms\t0\n"))
    assert pairs_of(read(path)) == set(PAIRS)
    assert read(path, label_column="none").pairs == 5


def test_columns_by_option(write, read, pairs_of):
    path = write("lnc,tissue,trait\nH19,liver,Obesity\nXIST,skin,Pain\n")
    with pytest.raises(InputError, match="--mirna-column and --disease-column"):
        read(path)
    expected = {("H19", "Obesity"), ("XIST", "Pain")}
    assert pairs_of(read(path, mirna_column="lnc", disease_column="3")) == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (lines("{m},{d}"), r"pairs.csv, line 2: the row has 3 fields.*double quotes"),
        (lines("{m},{d}", "mir,disease\n"), r"line 3: the row has 3 fields"),
        ('mir,disease\nhsa-mir-1,"Asthma\nhsa-mir-2,Pain\n', "line 2: a quotation mark"),
        ("miRNA,disease\n", "no data below"),
        ("hsa-mir-1\nhsa-mir-2\n", "two filled columns"),
        ("hsa-mir-1,0.93\nhsa-mir-2,0.5\n", "should hold diseases"),
        ("Aspirin,Pain\nInsulin,Obesity\n", "line 1: .* --header present or --header absent"),
        (lines("{m}\t{d}\t{i}", "mir\tdisease\tlabel\n"), "line 4: .* label '2'.*--positive"),
        ("0,1\n1,1\n2,3\n3,2\n", "line 1: .* --header present"),
        ("hsa-mir-1 Lung Neoplasms 123\nhsa-mir-2 Skin Neoplasms 456\n", "where one column ends"),
        ("Lung Neoplasms\nHeart Failure\nAsthma\n", "needs two columns"),
        ("hsa-mir-1,Asthma\nhsa-mir-2,\nhsa-mir-3,\n", "only 1 of 3 rows"),
        ("hsa-mir-1,2001\nhsa-mir-2,2004\n", "should hold diseases"),
        ("hsa-mir-1,PMID:123456\nhsa-mir-2,PMID:123457\n", "should hold diseases"),
        ("1 17965831\n2 17965832\n2 17965839\n", "should hold diseases"),
        ("miRNA,species\nhsa-mir-1,Homo sapiens\n", "should hold diseases"),
        ("disease,label,year\nAsthma,1,2001\nPain,0,2002\n", "two columns of names"),
        ("1 1\n2 2\n3 3\n2 x\n1 2\n", "line 4: 'x' is not a whole number"),
        ("0,1\n1,0\n1,1\n", "--layout pairs or --layout matrix"),
        (" \n\n", "is empty"),
    ],
)
def test_bad_lists(text, message, write, read):
    with pytest.raises(InputError, match=message):
        read(write(text))


@pytest.mark.parametrize(
    ("pairs", "mirnas"),
    [
        ("1 1\n3 2\n", "hsa-mir-9\nhsa-mir-1\nhsa-mir-5\n"),
        ("0,0\n2,1\n", "miRNA\nhsa-mir-9\nhsa-mir-1\nhsa-mir-5\n"),
        ("1.0e+00 1.0e+00\n2.0e+00 3.0e+00\n", "hsa-mir-9\nhsa-mir-1\nhsa-mir-5\n"),
        ("disease,mirna\n1,10\n2,30\n", "10\thsa-mir-9\n50\thsa-mir-1\n30\thsa-mir-5\n"),
    ],
)
def test_numbered_lists(pairs, mirnas, write, read, pairs_of):
    diseases = write("Abortion, Habitual\nAsthma\n", "d.txt")
    dataset = read(write(pairs), mirna_names=write(mirnas, "m.txt"), disease_names=diseases)
    assert dataset.mirnas == ("hsa-mir-9", "hsa-mir-1", "hsa-mir-5")
    assert pairs_of(dataset) == {("hsa-mir-9", "Abortion, Habitual"), ("hsa-mir-5", "Asthma")}


@pytest.mark.parametrize(
    "text",
    [
        "Carcinoma, Basal Cell\nAbortion, Habitual\n",
        'DiseaseName\n"Carcinoma, Basal Cell"\n"Abortion, Habitual"\n',
        "1,Carcinoma, Basal Cell\n2,Abortion, Habitual\n",
        'id,name\n1,"Carcinoma, Basal Cell"\n2,"Abortion, Habitual"\n',
        "DOID:9\tCarcinoma, Basal Cell\nDOID:1\tAbortion, Habitual\n",
        "1 Carcinoma, Basal Cell\n2 Abortion, Habitual\n",
        "Abortion, Habitual\t2\nCarcinoma, Basal Cell\t1\n",
    ],
)
def test_name_files(text, write, read):
    dataset = read(write("1 1\n3 2\n2 2\n"), disease_names=write(text, "d.txt"))
    assert dataset.diseases == ("Carcinoma, Basal Cell", "Abortion, Habitual")


def test_an_unclear_index_base_is_asked_for(write, read, pairs_of):
    names = {"mirna_names": write("a\nb\nc\n", "m.txt"), "disease_names": write("p\nq\nr\n", "d.txt")}
    path = write("1 1\n2 1\n")
    with pytest.raises(InputError, match="--index-base"):
        read(path, **names)
    assert pairs_of(read(path, index_base=0, **names)) == {("b", "q"), ("c", "q")}
    with pytest.raises(InputError, match=r"line 2: there is no miRNA 4: .*m.txt has 1 to 3"):
        read(write("1 1\n4 1\n"), **names)


def test_too_many_names_are_refused(write, read):
    with pytest.raises(InputError, match="limit is 50,000,000"):
        read(write("".join(f"hsa-mir-{i},Disease {i}\n" for i in range(7100))))
    with pytest.raises(InputError, match="limit"):
        read(write("1 1\n9000000000 2\n"), index_base=1)


def test_aliases(write, read, pairs_of):
    aliases = write("HCC\tliver cancer\nliver cancer\tLiver Neoplasms\nhsa-mir-124a\thsa-mir-124\n", "a.tsv")
    dataset = read(write("hsa-miR-124a-5p,hcc\nhsa-mir-124,liver neoplasms\n"), aliases=aliases)
    assert pairs_of(dataset) == {("hsa-mir-124", "Liver Neoplasms")}
    with pytest.raises(InputError, match="line 2: 'a' is already an alias of 'b'"):
        read_aliases(write("a,b\na,c\n"))
    with pytest.raises(InputError, match="circle"):
        read_aliases(write("a,b\nb,a\n"))


def test_mirbase_aliases_leave_current_names_alone(write):
    aliases = read_aliases(write("MI1\thsa-mir-900;hsa-mir-901;\nMI2\thsa-mir-901;hsa-mir-902-1;\n"))
    assert aliases == {"mi1": "hsa-mir-901", "hsa-mir-900": "hsa-mir-901", "mi2": "hsa-mir-902"}


def test_evidence_keeps_its_spelling_and_reports_dropped_rows(write):
    found = read_pair_list(write("hsa-miR-21-5p\tlung cancer\nhsa-miR-1\tasthma\nhsa-miR-9\t\n", "seen.tsv"))
    assert (found.name, found.pairs) == ("seen", [("hsa-miR-1", "asthma"), ("hsa-miR-21-5p", "lung cancer")])
    assert "seen.tsv: Left out 1 row" in found.notes[0]
    labelled = read_pair_list(write("1 1 1\n2 3 0\n2 4 1\n"))
    assert (labelled.pairs, labelled.negatives) == ([("1", "1"), ("2", "4")], [("2", "3")])


@pytest.mark.parametrize("heading", ["score", "grade", "valid", "disease_score", "x"])
@pytest.mark.parametrize(
    "values",
    ["0 1 1 1", "0.1 0.9 0.9 0.8", "5 40 62 97", "no yes yes yes", "- + + +", "predicted seen seen seen"],
)
def test_no_label_is_ignored_whatever_its_heading(heading, values, write, read):
    rows = "".join(f"{m}\t{d}\t{value}\n" for (m, d), value in zip(PAIRS, values.split(), strict=True))
    path = write(f"miRNA\tdisease\t{heading}\n{rows}")
    with pytest.raises(InputError, match="--label-column 3"):
        read(path)
    assert read(path, label_column="none").pairs == 4


@pytest.mark.parametrize("head", ["", "miRNA\tdisease\tsource\n", "miRNA\tdisease\tOrganism\n"])
def test_other_species_are_left_out_or_keep_their_prefix(head, write, read, pairs_of):
    assert pairs_of(read(write(lines("{m}\t{d}\thuman", head, "miR-9\tGlioma\tmouse\n")))) == set(PAIRS)
    assert read(write(head + "mmu-miR-9\tGlioma\tmouse\n")).mirnas == ("mmu-mir-9",)
    with pytest.raises(InputError, match="would be read as human"):
        read(write(head + "miR-9\tGlioma\tmouse\n"))


CELLS = [
    "hsa-mir-1",
    "miR-2/3",
    "Asthma",
    "disease",
    "miRNA",
    "label",
    "0",
    "1",
    "2",
    "0.5",
    "",
    "All",
    "Total",
]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=120)
@given(st.lists(st.lists(st.sampled_from(CELLS), max_size=5), max_size=6), st.sampled_from(",\t "), st.data())
def test_any_table_is_read_or_refused_in_words(write, read, rows, separator, data):
    files = {"path": write("hsa-mir-1,Asthma\nhsa-mir-2,Pain\n")}
    role = data.draw(st.sampled_from(["path", "path", "mirna_similarity", "mirna_names", "aliases"]))
    files[role] = write("\n".join(map(separator.join, rows)), "any.txt")
    try:
        assert read(**files).pairs > 0
    except InputError as error:
        assert "any.txt" in str(error)
