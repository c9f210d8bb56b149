"""`external`: scores computed elsewhere for the folds that `mdabench export` wrote."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from mdabench import InputError, PluginError, Predictor, Scores, Training, exchange, parameter
from mdabench_external.command import GLOB_ADVICE


@dataclass
class External(Predictor):
    """Scores made elsewhere, for the folds that `mdabench export` wrote."""

    folder: str | None = parameter(
        None, "the exported folder with your scores in it, for predictor=external", flag="scores"
    )

    external = True

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.folder:
            raise InputError(f"predictor=external needs --scores DIR, an exported folder. {GLOB_ADVICE}")
        self._folder = Path(self.folder).resolve()  # a worker may have been started in another folder
        files = [self._scores_file(name) for name in self._index()["folds"]]
        if missing := [file for file in files if not file.is_file()]:
            raise InputError(
                f"{len(missing)} of the {len(files)} folds have no scores yet: {missing[0]} is missing."
            )

    def input_files(self) -> Sequence[Path]:
        return [self._folder / exchange.INDEX, *map(self._scores_file, self._index()["folds"])]

    @property
    def declares_all_inputs(self) -> bool:
        return True

    def score(self, train: Training) -> Scores:
        index = self._index()
        if (index["mirnas"], index["diseases"]) != (list(train.mirnas), list(train.diseases)):
            raise self._stale(index, "other miRNAs or diseases")
        if train.fingerprint not in index["folds"]:
            raise self._stale(index, f"other folds: none has the fingerprint {train.fingerprint}")
        if not np.allclose(index["folds"][train.fingerprint], exchange.signature(train), rtol=1e-7, atol=0):
            raise self._stale(index, "other similarities")
        return exchange.read_scores(self._scores_file(train.fingerprint), train)

    def _scores_file(self, fingerprint: str) -> Path:
        return self._folder / "folds" / fingerprint / exchange.SCORES

    def _index(self) -> dict[str, Any]:
        path = self._folder / exchange.INDEX
        try:
            index = json.loads(path.read_bytes())
            return {key: index[key] for key in ("dataset", "overrides", "mirnas", "diseases", "folds")}
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise InputError(
                f"Cannot read {path} ({type(error).__name__}). "
                "Give --scores the folder that `mdabench export` wrote."
            ) from error

    def _stale(self, index: dict[str, Any], difference: str) -> PluginError:
        return PluginError(
            f"{self.folder} was exported for {difference}. It holds {index['dataset']} with the overrides "
            f"[{' '.join(index['overrides'])}]: compare with the same, or export again."
        )
