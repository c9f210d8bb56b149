"""From a loader to its dataset, with the user's feature files."""

from dataclasses import replace

from mdabench.core.arrays import SIDES
from mdabench.core.attribute import Attribute
from mdabench.core.dataset import Dataset
from mdabench.core.errors import PluginError, plugin_code
from mdabench.core.plugins import DatasetLoader
from mdabench.core.registry import Registry
from mdabench.data import reworded


class GivenDataset(DatasetLoader):
    """A `Dataset` object from Python."""

    name = "given_dataset"

    def __init__(self, dataset: Dataset) -> None:
        self.dataset = dataset if dataset.name else replace(dataset, name="dataset")

    def load(self) -> Dataset:
        return self.dataset


def load(loader: DatasetLoader, label: str, registry: Registry) -> Dataset:
    with plugin_code(f"Dataset '{label}' failed: "):
        dataset, evidence = loader.load(), loader.evidence()
    if not isinstance(dataset, Dataset):
        raise PluginError(f"Dataset '{label}': load() returned {type(dataset).__name__}, not a Dataset.")
    attributes, notes = dict(dataset.attributes), list(dataset.notes)
    for side in SIDES:
        if path := getattr(loader, f"{side}_features"):
            values, said = registry.ask(
                "mdabench_read_features", path=path, names=dataset.names(side), side=side
            )
            attributes[f"{side}_features"] = Attribute(
                values, side, "declared" if loader.independent else "unverified"
            )
            notes += [reworded(note, dataset.sides) for note in said]
    return replace(
        dataset,
        # A YAML file's name is the one that its author knows the dataset by.
        name=label if label != loader.name else dataset.name or label,
        citation=dataset.citation or loader.citation,
        notes=tuple(notes),
        attributes=attributes,
        later_release=dataset.later_release or loader.later_release,
        evidence={**evidence, **dataset.evidence},
    )
