import pickle
from io import BytesIO

import numpy as np
import pytest

from mdabench import InputError
from mdabench.data import signature
from mdabench_datasets import Hmdd3Full, Timely
from mdabench_datasets.timely import read_split


def test_a_pickle_may_name_only_array_types(tmp_path):
    class Touch:
        def __reduce__(self):
            return open, (str(tmp_path / "made"), "w")

    stream = BytesIO()
    np.lib.format.write_array_header_1_0(stream, {"descr": "|O", "fortran_order": False, "shape": ()})
    with pytest.raises(InputError, match="not a NumPy array"):
        read_split(stream.getvalue() + pickle.dumps(Touch()))
    assert not (tmp_path / "made").exists()


def test_every_pair_of_hmdd_has_its_reports(real_data):
    whole, causal = Hmdd3Full().load(), Hmdd3Full(causal=True).load()
    assert (*whole.shape, whole.pairs) == (999, 819, 15736)
    assert Hmdd3Full.signature == signature(whole)

    def named(dataset, reports):
        return {(dataset.mirnas[i], dataset.diseases[j]) for i, j in reports[["row", "column"]].to_numpy()}

    reports = whole.attributes["reports"].values
    assert len(named(whole, reports)) == whole.pairs
    # Calin et al. 2002, the first paper to tie a miRNA to a cancer.
    assert ("hsa-mir-15a", "Leukemia, Lymphocytic, Chronic, B-Cell") in named(
        whole, reports[reports["pmid"] == 12434020]
    )
    assert named(causal, causal.attributes["reports"].values) == named(whole, reports[reports["causal"]])
    assert causal.pairs < whole.pairs / 3


def test_timely_has_three_periods(real_data):
    dataset = Timely().load()
    assert (*dataset.shape, dataset.pairs) == (1917, 5032, 69602)
    assert Timely.signature == signature(dataset)
    sizes = dataset.attributes["reports"].values.groupby("time").size()
    assert sizes.to_dict() == {2018: 41090, 2020: 10224, 2024: 18288}
