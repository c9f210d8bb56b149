"""The dataset as a protocol wants it."""

from mdabench.core.dataset import Dataset
from mdabench.core.errors import PluginError, plugin_code
from mdabench.core.plugins import Protocol


def prepared(protocol: Protocol, dataset: Dataset) -> Dataset:
    """No known pair may go: tested afterwards, it would pass for a later one that no input can have seen."""
    with plugin_code(f"Protocol '{protocol.name}' failed: "):
        found = protocol.prepare(dataset)
    if found is not dataset and not (isinstance(found, Dataset) and _pairs(dataset) <= _pairs(found)):
        raise PluginError(
            f"Protocol '{protocol.name}': prepare() must return a Dataset with every known pair."
        )
    return found


def _pairs(dataset: Dataset) -> set[tuple[str, str]]:
    rows, columns = (axis.tolist() for axis in dataset.associations.nonzero())
    return {
        (dataset.mirnas[row], dataset.diseases[column]) for row, column in zip(rows, columns, strict=True)
    }
