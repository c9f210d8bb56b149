import pytest

from mdabench.data import FileOptions, read_dataset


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
