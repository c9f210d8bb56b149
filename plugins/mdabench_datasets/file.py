"""A user's own file as a dataset."""

from dataclasses import dataclass

from mdabench import DatasetLoader, parameter


@dataclass
class FileDataset(DatasetLoader):
    """Your own list of pairs or 0/1 matrix."""

    name = "file"

    path: str | None = parameter(None, "the file of associations")
