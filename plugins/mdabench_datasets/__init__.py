"""The built-in datasets, and the reader of a user's own files."""

from mdabench import hookimpl
from mdabench.data import Vocabulary
from mdabench_datasets.annotate import public_vocabulary
from mdabench_datasets.demo import Demo
from mdabench_datasets.file import FileDataset
from mdabench_datasets.hmdd import Hmdd1, Hmdd2, Hmdd3, Hmdd4, Synergymd
from mdabench_datasets.jiang2010 import Jiang2010


@hookimpl
def mdabench_datasets() -> list[type]:
    return [Demo, Hmdd1, Hmdd2, Hmdd3, Hmdd4, Synergymd, Jiang2010, FileDataset]


@hookimpl
def mdabench_vocabulary() -> Vocabulary:
    return public_vocabulary()
