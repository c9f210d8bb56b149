"""From a loader to its dataset, with its vocabulary, the user's feature files and the test for leaks."""

import gc
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial

from mdabench.core.arrays import SIDES, Side
from mdabench.core.attribute import Attribute, Origin
from mdabench.core.dataset import Dataset
from mdabench.core.errors import InputError, PluginError, plugin_code
from mdabench.core.plugins import DatasetLoader
from mdabench.core.registry import Registry, load_registry
from mdabench.data import Vocabulary, is_mirbase_name, reworded
from mdabench.data.leaks import with_leaks_marked
from mdabench.data.padding import padded


class GivenDataset(DatasetLoader):
    """A `Dataset` object from Python."""

    name = "given_dataset"

    def __init__(self, dataset: Dataset) -> None:
        # It may have been changed since it was loaded, so it cannot be loaded again.
        self.dataset = replace(dataset, name=dataset.name or "dataset", with_names=None)

    def load(self) -> Dataset:
        return self.dataset


def load(loader: DatasetLoader, label: str, registry: Registry) -> Dataset:
    with _collection_paused():
        with plugin_code(f"Dataset '{label}' failed: "):
            dataset, evidence = loader.load(), loader.evidence()
        if not isinstance(dataset, Dataset):
            raise PluginError(f"Dataset '{label}': load() returned {type(dataset).__name__}, not a Dataset.")
        described = partial(
            replace,
            dataset,
            # A YAML file's name is the one that its author knows the dataset by.
            name=label if label != loader.name else dataset.name or label,
            citation=dataset.citation or loader.citation,
            later_release=dataset.later_release or loader.later_release,
            superseded=dataset.superseded or loader.superseded,
            evidence={**evidence, **dataset.evidence},
            vocabulary=dataset.vocabulary or _vocabulary(dataset, registry),
        )
        features = {side: path for side in SIDES if (path := getattr(loader, f"{side}_features"))}
        origin: Origin = "declared" if loader.independent else "unverified"
        finish = partial(_finished, features=features, origin=origin)
        return finish(described(with_names=partial(_with_names, described, finish)))


@contextmanager
def _collection_paused() -> Iterator[None]:
    """Loading makes a million small objects, which the garbage collector would go through again and again."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def _vocabulary(dataset: Dataset, registry: Registry) -> Vocabulary:
    if dataset.simulated or sum(map(is_mirbase_name, dataset.mirnas)) <= len(dataset.mirnas) / 2:
        return Vocabulary()
    try:
        vocabulary: Vocabulary = registry.ask("mdabench_vocabulary")
    except InputError as error:
        advice = "To compare names by spelling alone, give the Dataset vocabulary=mdabench.data.Vocabulary()."
        raise InputError(f"{error}\n{advice}") from error
    return vocabulary


def _finished(dataset: Dataset, features: Mapping[Side, str], origin: Origin) -> Dataset:
    """With the feature files, and with every matrix tested for a leak."""
    for side, path in features.items():
        values, said = load_registry().ask("mdabench_read_features", path=path, dataset=dataset, side=side)
        dataset = replace(
            dataset,
            attributes={**dataset.attributes, f"{side}_features": Attribute(values, side, origin)},
            notes=(*dataset.notes, *(reworded(note, dataset.sides) for note in said)),
        )
    return with_leaks_marked(dataset)


def _with_names(
    described: Callable[[], Dataset],
    finish: Callable[[Dataset], Dataset],
    names: Mapping[Side, Sequence[str]],
) -> Dataset:
    dataset = described()
    wider = dataset.with_names(names) if dataset.with_names else padded(dataset, names)
    return finish(replace(wider, name=dataset.name, citation=dataset.citation))
