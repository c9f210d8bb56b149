"""All that a run turned out to depend on, beyond its key. It is reused only while none of that changes."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from mdabench.core import watch
from mdabench.core.arrays import digest
from mdabench.core.errors import PluginError, plugin_code
from mdabench.core.files import MISSING, checksum
from mdabench.core.parameters import Option
from mdabench.core.spec import RunSpec
from mdabench.core.watch import Reads
from mdabench.run.libraries import Libraries
from mdabench.run.sources import Code, code_of

# These open files in compiled code, where Python's audit hook sees nothing.
_COMPILED_READERS = {
    *("cv2", "duckdb", "h5py", "netCDF4", "onnxruntime", "polars", "pyarrow", "pyreadr", "rpy2"),
    *("safetensors", "tables"),
}
_CODE = (".py", ".so", ".pyd")


@dataclass(frozen=True)
class Observed:
    """What a process saw of one task."""

    reads: Reads = field(default_factory=Reads)
    remembered: Mapping[tuple[str, str], Reads] = field(default_factory=dict)
    modules: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def after(cls, reads: Reads) -> "Observed":
        """With what this process has read and imported so far."""
        return cls(reads, dict(watch.remembered), dict(watch.modules))


@dataclass
class Dependencies:
    """Stored with a run, and with each of its checkpoints."""

    similarities: dict[str, str] = field(default_factory=dict)
    """Each similarity that was used -> the fingerprint of its code."""
    files: dict[str, str] = field(default_factory=dict)
    """Path -> checksum, of what was opened, imported or listed without being declared."""
    place: str = ""
    """With files: a fingerprint of the folders that a relative path may start from."""
    libraries: dict[str, str] = field(default_factory=dict)
    obstacles: list[str] = field(default_factory=list)
    """Why the run cannot be reused, if it cannot."""
    data: dict[str, list[str]] = field(default_factory=dict)
    """What a plugin brought in without declaring it -> the names of the plugins that did."""
    opened: dict[str, str] = field(default_factory=dict)
    """Those of `files` that the fits opened themselves, and did not write. One content holds for a run."""
    warnings: list[str] = field(default_factory=list)

    def add(self, other: "Dependencies") -> None:
        """Take in those of more folds. Folds that read different contents must not make one result."""
        if changed := [path for path, found in other.opened.items() if self.opened.get(path, found) != found]:
            raise _changed(changed[0])
        self.place = other.place or self.place
        for name in ("similarities", "files", "libraries", "opened"):
            getattr(self, name).update(getattr(other, name))
        for name in ("obstacles", "warnings"):
            setattr(self, name, sorted({*getattr(self, name), *getattr(other, name)}))
        for what, plugins in other.data.items():
            self.data[what] = sorted({*self.data.get(what, ()), *plugins})

    @property
    def versions(self) -> dict[str, str]:
        """Of the libraries, by the names that they are installed under."""
        found = {name.partition(":")[2]: state.split()[0] for name, state in self.libraries.items()}
        return {name: number for name, number in found.items() if number != MISSING}


class Inspector:
    """Finds what runs depend on, and whether stored ones still hold. It serves one command."""

    def __init__(self) -> None:
        self.libraries = Libraries()
        self._codes: dict[int, Code] = {}

    def code(self, plugin: Option) -> Code:
        """The plugin's sources and declared files, as this command first saw them."""
        if id(plugin) not in self._codes:
            with plugin_code(f"{plugin.name} could not be planned; check its input_files. "):
                self._codes[id(plugin)] = code_of(plugin)
        return self._codes[id(plugin)]

    def still_hold(self, stored: Dependencies, spec: RunSpec) -> bool:
        """Whether the run would read just the same again."""
        offered = spec.preset.similarities
        return (
            not stored.obstacles
            and all(
                name in offered and self.code(offered[name]).fingerprint == fingerprint
                for name, fingerprint in stored.similarities.items()
            )
            and stored.place in ("", self._place(spec, stored.similarities))
            and all(checksum(path) == found for path, found in stored.files.items())
            and all(self.libraries.state(name) == state for name, state in stored.libraries.items())
        )

    def dependencies(self, spec: RunSpec, similarities: Iterable[str], observed: Observed) -> Dependencies:
        """Of some fits that used these similarities, named as by `Usage.names`.

        Raises:
            PluginError: A file changed while they ran.
        """
        names = sorted({entry.rpartition(" ")[0] for entry in similarities})
        codes = [self.code(spec.preset.similarities[name]) for name in names]
        found = Dependencies({name: code.fingerprint for name, code in zip(names, codes, strict=True)})
        codes.append(self.code(spec.predictor))
        declared = {path for code in codes for path in (*code.sources, *code.inputs)}
        imported, credited = {"sklearn"} if spec.tuning.name != "none" else set(), Reads()
        for code in codes:
            _check_unchanged(code, observed)
            reads = _in_memory(code, observed)
            if code is codes[-1]:  # all that no similarity asked for is the predictor's
                reads.files |= {p: c for p, c in observed.reads.files.items() if p not in credited.files}
                reads.unwatched |= observed.reads.unwatched - credited.unwatched
            credited.add(reads)
            imported |= code.libraries | reads.libraries
            found.add(_undeclared(code, reads, declared, observed))
        found.libraries = self.libraries.used(imported | observed.reads.libraries)
        found.place = self._place(spec, names) if found.files else ""
        return found

    def _place(self, spec: RunSpec, similarities: Iterable[str]) -> str:
        plugins = [spec.predictor, *(spec.preset.similarities[name] for name in similarities)]
        return digest(Path.cwd(), sorted(path for plugin in plugins for path in self.code(plugin).sources))


def _changed(path: str) -> PluginError:
    return PluginError(f"{path} changed while it ran, so its folds would not belong together. Run it again")


def _check_unchanged(code: Code, observed: Observed) -> None:
    for path, expected in code.inputs.items():
        if checksum(path) != expected or observed.reads.files.get(path, expected) != expected:
            raise _changed(path)
    for path, expected in code.sources.items():
        if path not in code.frozen and observed.modules.get(path, expected) not in (expected, watch.UNKNOWN):
            raise _changed(path)


def _in_memory(code: Code, observed: Observed) -> Reads:
    """What the plugin's code has read so far, in this process and in the worker's."""
    reads = Reads()
    for remembered in (watch.remembered, observed.remembered):
        for key in sorted(code.definitions & remembered.keys()):
            reads.add(remembered[key])
    return reads


def _undeclared(code: Code, reads: Reads, declared: set[str], observed: Observed) -> Dependencies:
    found, now = Dependencies(), observed.reads
    found.obstacles += [
        f"{Path(path).name} may have been edited since Python imported it"
        for path in code.sources.keys() - code.frozen
        if observed.modules.get(path) == watch.UNKNOWN
    ]
    if code.plugin.declares_all_inputs:
        return found
    unwatched = reads.unwatched | {f"files through {name}" for name in code.libraries & _COMPILED_READERS}
    found.obstacles += [f"it used {what}, which cannot be watched" for what in sorted(unwatched)]
    found.data = {what: [code.plugin.name] for what in unwatched}
    found.files = {path: content for path, content in reads.files.items() if path not in declared}
    for path, content in found.files.items():
        name = Path(path).name
        if Path(path).is_dir():
            continue
        if content != MISSING and not path.endswith(_CODE):
            found.data[name] = [code.plugin.name]
        if path in reads.written | now.written:
            found.obstacles.append(f"it both wrote and read {name}")
        elif path in now.changed:
            raise _changed(path)
        elif path in now.files:
            found.opened[path] = content
        elif checksum(path) not in (content, MISSING):
            found.warnings.append(f"may hold an earlier {name} in memory")
    return found
