import pytest

from mdabench.data import FileOptions, read_dataset, term_keys


@pytest.fixture
def mesh(monkeypatch):
    """A made-up MeSH, and no miRBase, in place of the downloads. Gives its tree."""
    tree = {"C1": "Asthma", "C2": "Glioma", "C3": "Colonic Neoplasms"}
    names = {heading: heading for heading in tree.values()} | {"Colon Neoplasms": "Colonic Neoplasms"}
    headings = dict(zip(term_keys(names), names.values(), strict=True)) | {"D000001": "Asthma"}
    monkeypatch.setattr("mdabench_datasets.file.fetch", lambda *_: [])
    monkeypatch.setattr("mdabench_datasets.mesh.headings", lambda: headings)
    monkeypatch.setattr("mdabench_datasets.mesh.pinned_tree", lambda: tree)
    monkeypatch.setattr("mdabench_datasets.mirbase.precursors", dict)
    return tree


@pytest.fixture
def write(tmp_path):
    def write(text, name="pairs.csv", encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return str(tmp_path / name)

    return write


@pytest.fixture(scope="session")
def read():
    return lambda path, **options: read_dataset(FileOptions(str(path), **options))


@pytest.fixture(scope="session")
def pairs_of():
    def pairs_of(dataset):
        cells = zip(*dataset.associations.nonzero(), strict=True)
        return {(dataset.mirnas[row], dataset.diseases[column]) for row, column in cells}

    return pairs_of
