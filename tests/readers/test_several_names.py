import pandas as pd
import pytest

from mdabench import InputError

PAIRS = {
    ("hsa-mir-1", "Carcinoma, Ductal"),
    ("hsa-mir-2", "Carcinoma, Ductal"),
    ("hsa-mir-2", "Leukemia t(9;22)"),
    ("hsa-mir-3", "Leukemia t(9;22)"),
}
ROWS = "".join(f"{mirna}\t{disease}\n" for mirna, disease in sorted(PAIRS))


@pytest.mark.parametrize(
    "text",
    [
        "Carcinoma, Ductal\thsa-mir-1, hsa-mir-2\nLeukemia t(9;22)\thsa-mir-2;hsa-mir-3\n",
        "hsa-mir-1\tCarcinoma, Ductal\nhsa-mir-2\tCarcinoma, Ductal; Leukemia t(9;22)\n"
        "hsa-mir-3\tLeukemia t(9;22)\n",
        f"miRNA\tdisease\n---\t:--\n{ROWS}Source: a lab\t2023\n",
        ROWS.replace("hsa-mir-1\t", "hsa-mir-1\thsa-miR-1-3p\t")
        .replace("hsa-mir-2\t", "hsa-mir-2\thsa-miR-2-5p\t")
        .replace("hsa-mir-3\t", "hsa-mir-3\tMIMAT0000003\t"),
        pd.crosstab(*map(pd.Series, zip(*sorted(PAIRS), strict=True)), margins=True).to_csv(sep="\t"),
    ],
)
def test_the_same_pairs(text, write, read, pairs_of):
    assert pairs_of(read(write(text, "pairs.tsv"))) == PAIRS


def test_mirnas_across_the_columns_are_refused(write, read):
    text = "Melanoma\thsa-mir-1\thsa-mir-2\nLymphoma\thsa-mir-2\thsa-mir-3\thsa-mir-4\n"
    with pytest.raises(InputError, match="line 1: the row names several miRNAs"):
        read(write(text, "sets.tsv"))


@pytest.mark.parametrize(
    ("cell", "numbers"),
    [
        ("miR-192-5p/215-5p", "192 215"),
        ("hsa-miR-29a/b/c", "29a 29b 29c"),
        ("miR-15a/16-1", "15a 16"),
        ("miR-221 / miR-222", "221 222"),
        ("miR-21-5p/3p", "21"),
        ("miR-125b-1/2", "125b"),
        ("miR-1/133a, miR-9 and miR-7", "1 133a 7 9"),
    ],
)
def test_slashes(cell, numbers, write, read):
    expected = tuple(f"hsa-mir-{number}" for number in numbers.split())
    assert read(write(f"miRNA\tdisease\n{cell}\tAsthma\n")).mirnas == expected
    matrix = read(write(f"miRNA\tAsthma\tGlioma\n{cell}\t1\t0\nlet-7a\t0\t1\n"))
    assert (matrix.mirnas[1:], matrix.pairs) == (expected, len(expected) + 1)
