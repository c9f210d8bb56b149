"""From what a run read to whether it is clean, unverified or leaky."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from mdabench.core.arrays import SIDES
from mdabench.core.attribute import Origin
from mdabench.core.parameters import Option
from mdabench.core.spec import RunSpec
from mdabench.run.dependencies import Dependencies
from mdabench.run.record import Inputs, Manifest

# Origin -> the inputs of a run that read it: in general, and where the test pairs are known to have come
# later. A matrix that only looks computed from pairs may hold later ones too.
_INPUTS: dict[Origin, tuple[Inputs, Inputs]] = {
    "independent": ("clean", "clean"),
    "declared": ("clean", "clean"),
    "unverified": ("unverified", "unverified"),
    "suspected": ("leaky", "leaky"),
    "from_pairs": ("leaky", "clean"),
}


def with_inputs(
    manifest: Manifest,
    spec: RunSpec,
    attributes: Iterable[str],
    similarities: Iterable[str],
    is_later: bool,
    dependencies: Dependencies,
) -> Manifest:
    """The manifest of a run that read these, named as by `Usage.names`."""
    read = {name: spec.dataset.all_attributes[name].origin for name in attributes}
    plugins: list[Option] = [spec.predictor]
    for entry in similarities:
        name, _, side = entry.rpartition(" ")
        plugins.append(spec.preset.similarities[name])
        is_marked = any((name, side) == (spec.preset.of(own), own) for own in spec.preset.leaky)
        if is_marked and "from_pairs" not in read.values():
            read[f"the {name} similarity"] = "from_pairs"
    for plugin in plugins:
        origin = "declared" if spec.independent and plugin.origin == "unverified" else plugin.origin
        undeclared = [what for what, readers in dependencies.data.items() if plugin.name in readers]
        for what in [*plugin.own_inputs(), *undeclared]:  # of two things with one name, the worse counts
            read[what] = max(origin, read.get(what, origin), key=list(_INPUTS).index)
    if spec.predictor.external:
        read["scores made elsewhere"] = "unverified"
    found = {_INPUTS[origin][is_later] for origin in read.values()}
    inputs: Inputs = "leaky" if "leaky" in found else "unverified" if "unverified" in found else "clean"
    versions = manifest.versions | dependencies.versions
    return replace(manifest, read=dict(sorted(read.items())), inputs=inputs, versions=versions)


def unread_features(specs: Sequence[RunSpec], manifests: Sequence[Manifest]) -> list[str]:
    """A remark for each feature file that was given in vain."""
    return [
        f"No method read {name}. A predictor gets them from train.attribute('{name}')."
        for name in (f"{side}_features" for side in SIDES)
        if any(getattr(spec.loader, name) for spec in specs) and not any(name in m.read for m in manifests)
    ]
