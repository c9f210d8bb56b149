import gzip
import struct
import zipfile

import h5py
import numpy as np
import openpyxl
import pandas as pd
import pytest
import scipy

from mdabench import InputError

MIRNAS = ["hsa-let-7a", "hsa-mir-1", "hsa-mir-155", "hsa-mir-21", "hsa-mir-9"]
DISEASES = ["Asthma", "Breast Neoplasms", "Carcinoma, Hepatocellular", "Pain"]
A = np.array([[0, 1, 0, 0], [1, 0, 0, 1], [0, 1, 1, 0], [1, 1, 1, 0], [0, 0, 0, 1]])
FRAME = pd.DataFrame(A, MIRNAS, DISEASES)

NAMED = {
    "csv": FRAME.to_csv(),
    "turned": FRAME.T.to_csv(sep="\t"),
    "shuffled": FRAME.iloc[::-1, ::-1].to_csv(index_label="miRNA"),
    "R": FRAME.to_csv(sep=" ", index_label=False),
    "decimal commas": FRAME.astype(float).to_csv(sep=";", decimal=","),
    "booleans": FRAME.astype(bool).to_csv(),
    "blank for 0": FRAME.replace(0, "").to_csv(),
    "title and footnote": f"Table S1\n\n{FRAME.to_csv()}Source: our screen\n",
    "totals": pd.concat([FRAME, FRAME.sum().to_frame("Total").T]).assign(Total=9).to_csv(),
    "names last": FRAME.assign(miRNA=MIRNAS).to_csv(index=False),
    "counter and remarks": FRAME.assign(remark="checked").reset_index().to_csv(),
}


@pytest.mark.parametrize("layout", NAMED)
def test_named_matrices(layout, write, read):
    dataset = read(write(NAMED[layout]))
    assert (list(dataset.mirnas), list(dataset.diseases)) == (MIRNAS, DISEASES)
    assert (dataset.associations == A).all()


BARE = {
    "a.txt": lambda path, a: np.savetxt(path, a),
    "a.csv": lambda path, a: pd.DataFrame(a).to_csv(path),
    "b.csv": lambda path, a: pd.DataFrame(a).to_csv(path, index=False),
    "a.xlsx": lambda path, a: pd.DataFrame(a).to_excel(path, header=False, index=False),
    "a.npy": lambda path, a: np.save(path, a.astype(bool)),
    "a.npz": lambda path, a: np.savez(path, a=a, count=3),
    "sparse.npz": lambda path, a: scipy.sparse.save_npz(path, scipy.sparse.csr_array(a)),
    "a.mat": lambda path, a: scipy.io.savemat(path, {"A": a}),
    "sparse.mat": lambda path, a: scipy.io.savemat(path, {"A": scipy.sparse.csc_array(a * 1.0)}),
}


@pytest.mark.parametrize("name", BARE)
@pytest.mark.parametrize("matrix", [A, A.T], ids=["rows", "columns"])
def test_bare_matrices_are_turned_to_fit_their_names(name, matrix, tmp_path, write, read):
    BARE[name](tmp_path / name, matrix)
    dataset = read(tmp_path / name, mirna_names=write("\n".join(MIRNAS), "m.txt"))
    assert list(dataset.mirnas) == MIRNAS
    assert np.array_equal(dataset.associations, A)


@pytest.mark.parametrize("matrix", [A[:4], A.T], ids=["square", "wide"])
def test_an_unclear_orientation_is_asked_for(matrix, tmp_path, read):
    np.save(tmp_path / "a.npy", matrix)
    with pytest.raises(InputError, match="--orientation"):
        read(tmp_path / "a.npy")
    assert np.array_equal(read(tmp_path / "a.npy", orientation="disease-mirna").associations, matrix.T)


@pytest.mark.parametrize(("rule", "pairs"), [("nonzero", 4), ("above-zero", 3), ("one", 2)])
def test_other_values_need_a_rule(rule, pairs, write, read):
    path = write("1,0,0\n0,-1,0\n0,0,2\n1,0,0\n")
    with pytest.raises(InputError, match=r"line 2: column 2 of the matrix holds -1.*--positive"):
        read(path)
    assert read(path, positive=rule).pairs == pairs


@pytest.mark.parametrize("row", ["x,0,0,1", ",0,0,1", "NaN,0,0,1", "1,0,0", "1,0,0,1,1"])
def test_a_bad_cell_gives_its_line(row, write, read):
    with pytest.raises(InputError, match=r"pairs\.csv, line 3: "):
        read(write(FRAME.to_csv().replace("hsa-mir-1,1,0,0,1", f"hsa-mir-1,{row}")))


def test_names_must_fit_the_matrix(tmp_path, write, read):
    np.save(tmp_path / "a.npy", A)
    with pytest.raises(InputError, match=r"has 5 miRNAs, but .*m\.txt has 3 names"):
        read(tmp_path / "a.npy", mirna_names=write("a\nb\nc\n", "m.txt"))


def test_variables_and_matlab_names(tmp_path, read):
    path = tmp_path / "all.mat"
    scipy.io.savemat(path, {"A": A.T, "S": np.eye(5), "names": np.array(MIRNAS, dtype=object)})
    with pytest.raises(InputError, match=r"several variables: 'A' \(4 x 5\).*--variable"):
        read(path)
    dataset = read(path, variable="A", mirna_names=f"{path}#names")
    assert list(dataset.mirnas) == MIRNAS
    assert np.array_equal(dataset.associations, A)


@pytest.mark.parametrize("turn", [np.asarray, np.transpose])
def test_an_array_of_numbered_pairs(turn, tmp_path, read):
    np.save(tmp_path / "edges.npy", turn(np.argwhere(A)))
    assert np.array_equal(read(tmp_path / "edges.npy").associations, A)


def test_sheets(tmp_path, read):
    path = tmp_path / "book.xlsx"
    with pd.ExcelWriter(path) as book:
        pd.Series(["Made in May"], name="Notes").to_excel(book, sheet_name="notes", index=False)
        FRAME.to_excel(book, sheet_name="all", startrow=2, startcol=1)
    assert np.array_equal(read(path).associations, A)
    with pd.ExcelWriter(path, mode="a") as book:
        FRAME[:3].to_excel(book, sheet_name="some")
    with pytest.raises(InputError, match=r"several sheets: 'notes', 'all', 'some'.*--sheet"):
        read(path)
    assert read(path, sheet="some").shape == (3, 4)
    with pytest.raises(InputError, match="no sheet 'other'"):
        read(path, sheet="other")


def test_a_merged_cell_stands_for_each_of_its_rows(tmp_path, read):
    book = openpyxl.Workbook()
    for row in [["disease", "miRNA"], ["Asthma", "hsa-mir-1"], [None, "hsa-mir-9"]]:
        book.active.append(row)
    book.active.merge_cells("A2:A3")
    book.save(tmp_path / "merged.xlsx")
    assert read(tmp_path / "merged.xlsx").pairs == 2


@pytest.mark.parametrize("name", ["objects.npy", "objects.npz"])
def test_nothing_is_unpickled(name, tmp_path, read):
    (np.save if name.endswith("y") else np.savez)(tmp_path / name, A.astype(object))
    with pytest.raises(InputError, match="pickled"):
        read(tmp_path / name)


def test_size_is_refused_from_the_header_alone(tmp_path, read):
    with (tmp_path / "huge.npy").open("wb") as stream:
        np.lib.format.write_array_header_1_0(
            stream, {"descr": "<f8", "fortran_order": False, "shape": (10**6,) * 2}
        )
    with zipfile.ZipFile(tmp_path / "huge.npz", "w") as archive:
        archive.write(tmp_path / "huge.npy", "a.npy")
    scipy.io.savemat(tmp_path / "huge.mat", {"A": scipy.sparse.csc_array((10**6, 10**3))})
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["ZZ900000"] = 1
    book.save(tmp_path / "huge.xlsx")
    for suffix in ("npy", "npz", "mat", "xlsx"):
        with pytest.raises(InputError, match="the limit is 50,000,000"):
            read(tmp_path / f"huge.{suffix}")


@pytest.mark.parametrize("name", [name for name in BARE if not name.endswith(("txt", "csv"))])
@pytest.mark.parametrize("kept", [0.1, 0.6, 0.9])
def test_a_truncated_file_is_bad_input(name, kept, tmp_path, read):
    path = tmp_path / name
    BARE[name](path, A)
    path.write_bytes(path.read_bytes()[: int(kept * path.stat().st_size)])
    with pytest.raises(InputError, match=f"{name} is not a readable"):
        read(path)


def test_matlab_v73(tmp_path, read):
    """Laid out as MATLAB does: transposed, text as UTF-16 numbers, and a cell array as references."""
    path, sparse = tmp_path / "all.mat", scipy.sparse.csc_array(A * 1.0)
    with h5py.File(path, "w", userblock_size=512) as file:
        file["A"] = A.T
        file.create_group("S").update(data=sparse.data, ir=sparse.indices, jc=sparse.indptr)
        file["S"].attrs["MATLAB_sparse"] = len(A)
        for name in MIRNAS:
            file[f"#refs#/{name}"] = np.array([[ord(letter)] for letter in name], "u2")
            file[f"#refs#/{name}"].attrs["MATLAB_class"] = np.bytes_("char")
        file.create_dataset(
            "names", data=[[file[f"#refs#/{name}"].ref for name in MIRNAS]], dtype=h5py.ref_dtype
        )
        file["names"].attrs["MATLAB_class"] = np.bytes_("cell")
    with path.open("r+b") as stream:
        stream.write(b"MATLAB 7.3 MAT-file".ljust(124) + b"\0\2IM")
    for variable in "AS":
        dataset = read(path, variable=variable, mirna_names=f"{path}#names")
        assert (list(dataset.mirnas), dataset.associations.tolist()) == (MIRNAS, A.tolist())


def test_a_matlab_string_beside_the_matrix(tmp_path, read):
    def element(kind, data):
        return struct.pack("<II", kind, len(data)) + data + bytes(-len(data) % 8)

    path = tmp_path / "a.mat"
    scipy.io.savemat(path, {"A": A})
    data, texts = path.read_bytes(), (element(1, text) for text in (b"label", b"MCOS", b"string"))
    opaque = element(14, element(6, struct.pack("<II", 17, 0)) + b"".join(texts) + data[128:])
    path.write_bytes(data[:128] + opaque + data[128:])
    assert np.array_equal(read(path).associations, A)


def test_a_formatted_empty_cell_far_away(tmp_path, read):
    FRAME.to_excel(tmp_path / "a.xlsx")
    book = openpyxl.load_workbook(tmp_path / "a.xlsx")
    book.active["XFD1048576"].number_format = "0.00"
    book.save(tmp_path / "a.xlsx")
    assert np.array_equal(read(tmp_path / "a.xlsx").associations, A)


def test_archives(tmp_path, read, monkeypatch):
    np.save(tmp_path / "a.npy", A)
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.write(tmp_path / "a.npy", "folder/a.npy")
        archive.writestr("__MACOSX/folder/._a.npy", "")
    assert np.array_equal(read(tmp_path / "a.zip").associations, A)
    with zipfile.ZipFile(tmp_path / "a.zip", "a") as archive:
        archive.writestr("README", "")
    with pytest.raises(InputError, match="holds 2 files"):
        read(tmp_path / "a.zip")
    (tmp_path / "a.gz").write_bytes(gzip.compress(bytes(2000)))
    monkeypatch.setattr("mdabench_files.files.MAX_BYTES", 1000)
    with pytest.raises(InputError, match="more than the limit"):
        read(tmp_path / "a.gz")
