import pandas as pd
import pytest

from mdabench import InputError
from mdabench.data import find_name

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


def test_one_right_word_brings_a_suggestion():
    with pytest.raises(InputError, match="Lung Neoplasms"):
        find_name("lung cancr", ["Asthma", "Lung Neoplasms"], "disease")
