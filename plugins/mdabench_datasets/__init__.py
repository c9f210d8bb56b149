"""The built-in datasets, and the reader of a user's own files."""

from mdabench import hookimpl
from mdabench.data import Vocabulary
from mdabench_datasets.annotate import public_vocabulary
from mdabench_datasets.demo import Demo
from mdabench_datasets.file import FileDataset
from mdabench_datasets.hmdd import Hmdd1, Hmdd2, Hmdd3, Hmdd4, Synergymd
from mdabench_datasets.hmdd3_full import Hmdd3Full
from mdabench_datasets.jiang2010 import Jiang2010
from mdabench_datasets.timely import Timely


@hookimpl
def mdabench_datasets() -> list[type]:
    return [Demo, Hmdd1, Hmdd2, Hmdd3, Hmdd3Full, Hmdd4, Synergymd, Timely, Jiang2010, FileDataset]


@hookimpl
def mdabench_vocabulary() -> Vocabulary:
    return public_vocabulary()
