"""MLflow mirrors the output folder: a parent run for each command, a child for each result."""

import json
import math
import os
import re
from collections.abc import Callable, Mapping, Sequence
from datetime import datetime
from itertools import count
from numbers import Real
from pathlib import Path
from typing import Any

import pandas as pd

from mdabench.core.arrays import digest
from mdabench.core.errors import InputError
from mdabench.run.mirror import client_of, file_client, tracking_uri
from mdabench.run.mlflow_process import MlflowProcess, import_mlflow
from mdabench.run.progress import tell
from mdabench.run.record import Command, Manifest, Run, now
from mdabench.run.store import Store

EXPERIMENT = "mdabench"
CURVE_FOLDS = 100  # a LOOCV has thousands; curves.parquet holds them all
_RECORD_TAG = "mdabench.record"
_PARAMS = ("dataset", "similarity", "protocol", "predictor", "tune", "seed")
_TAGS = ("fingerprint", "dataset_fingerprint", "split_fingerprint", "status", "simulated", "inputs", "leaky")

Results = tuple[Command, Sequence[Run], pd.DataFrame]


def check_tags(tags: Mapping[str, str]) -> None:
    """Refuse, before any work, a tag that MLflow would refuse or cut, or that mdabench sets itself."""
    for key, value in tags.items():
        if not re.fullmatch(r"\w[\w .-]{0,249}", key) or len(value) > 5000:
            raise InputError(
                f"The tag {key!r} cannot be used: a key takes up to 250 letters, digits, spaces and _ . -, "
                "and a value up to 5,000 characters."
            )
        if key in (*_TAGS, "warnings") or key.startswith(("mlflow.", "mdabench.", "version.")):
            raise InputError(f"The tag '{key}' is set by mdabench or MLflow. Choose another key.")


def log_commands(
    store: Store, results_of: Callable[[str], Results], process: MlflowProcess, old_file: Path | None
) -> None:
    """Log each command that is not logged yet, given its runs and leaderboard by its id.

    The caller holds the store's lock, and has `old_file` from `open_mirror`.
    """
    for name in store.command_ids():
        marker = store.folder / "commands" / f"{name}.logged"
        if marker.exists():
            continue
        try:
            results = results_of(name)
        except InputError as error:  # deleted or damaged since: that must not stop all later logging
            tell(f"An earlier command is left out of MLflow. {error}")
        else:
            was_logged = marker.with_suffix(".was-logged").exists()
            finish = process.start(_log_command, store.folder, old_file, results, was_logged)
            finish()
        marker.touch()
        marker.with_suffix(".was-logged").unlink(missing_ok=True)


def _log_command(folder: Path, old_file: Path | None, results: Results, was_logged: bool) -> None:
    _Tracker(Store(folder), old_file).log(*results, was_logged)


class _Tracker:
    def __init__(self, store: Store, old_file: Path | None) -> None:
        self.store, self.client, self.entities = store, client_of(store.folder), import_mlflow().entities
        self.old_client = file_client(old_file) if old_file else None
        self.experiments: list[str] = []
        """This folder's: any that the user deleted, and last the one in use."""
        self._choose_experiment()

    def _choose_experiment(self) -> None:
        on_server = tracking_uri(self.store).startswith(("http", "databricks"))
        artifacts = None if on_server else (self.store.folder / "mlartifacts").as_uri()
        name = os.environ.get("MLFLOW_EXPERIMENT_NAME", EXPERIMENT)
        found = self.client.get_experiment_by_name(name)
        if found and not on_server and found.artifact_location != artifacts:
            # An experiment's artifact path is fixed, and this one's is in another output folder.
            name = f"{name}-{digest(artifacts)[:6]}"
        for numbered in (name if number == 1 else f"{name}-{number}" for number in count(1)):
            found = self.client.get_experiment_by_name(numbered)
            # Without this tag the UI opens on its pages for language models, not on the runs.
            kind = {"mlflow.experimentKind": "custom_model_development"}
            self.experiments.append(
                found.experiment_id if found else self.client.create_experiment(numbered, artifacts, kind)
            )
            if not found or found.lifecycle_stage == "active":
                return

    def log(self, command: Command, runs: Sequence[Run], board: pd.DataFrame, was_logged: bool) -> None:
        record, rows = digest(command.id), board.set_index("run")
        parent = self._find(record)
        if self._was_deleted(record, parent, was_logged):
            return
        name = (
            " ".join(["compare", *command.arguments])
            if command.request or command.arguments
            else command.line
        )
        started, finished = _milliseconds(command.started), _milliseconds(command.finished)
        name = f"{name[:200]} at {datetime.fromtimestamp(started / 1000):%Y-%m-%d %H:%M:%S} ({record[:4]})"
        parent_id = self._open(parent, name.strip(), {**command.tags, _RECORD_TAG: record}, started)
        for run in runs:
            self._log_result(run, rows.loc[run.manifest.fingerprint], parent_id, command.tags, was_logged)
        if command.id == self.store.command_ids()[-1]:  # the files are the last command's
            self._upload(parent_id, self.store.folder, "leaderboard.csv", "report.html")
        self.client.log_dict(
            parent_id, {"arguments": command.arguments, "runs": command.runs}, "command.json"
        )
        self.client.set_terminated(parent_id, "FAILED" if command.failed else "FINISHED", finished)

    def _log_result(self, run: Run, row: Any, parent: str, tags: Mapping[str, str], was_logged: bool) -> None:
        manifest = run.manifest
        record = digest(manifest.fingerprint, manifest.finished if run.ranks is None else "")
        logged, finished = self._find(record), _milliseconds(manifest.finished)
        if self._was_deleted(record, logged, was_logged):
            return
        metrics, own_tags = self._metrics(row, finished), self._tags(tags)
        if logged and logged.info.status != "RUNNING":  # a reused result gains any new metric or tag
            if (new := [own for own in metrics if own.key not in logged.data.metrics]) or tags:
                self.client.log_batch(logged.info.run_id, metrics=new, tags=own_tags, synchronous=True)
            return
        links = {_RECORD_TAG: record, "mlflow.parentRunId": parent}
        run_id = self._open(logged, _name(manifest), links, finished - round(1000 * manifest.seconds))
        self.client.log_batch(
            run_id,
            metrics=metrics + self._curves(run, finished),
            params=[self.entities.Param(name, str(value)) for name, value in _params(manifest).items()],
            tags=own_tags + self._tags(_facts(manifest)),
            synchronous=True,  # whatever the environment says: this process may be ended straight afterwards
        )
        self.client.log_inputs(run_id, [self._dataset(manifest)])
        if run.ranks is not None:
            tables = ["ranks.parquet", *([] if run.curves is None else ["curves.parquet"])]
            self._upload(run_id, self.store.run_folder(manifest.fingerprint), *tables, "manifest.json")
        self.client.set_terminated(run_id, "FAILED" if run.ranks is None else "FINISHED", finished)

    def _find(self, record: str) -> Any:
        """Records are hexadecimal, so no text of the user's ever enters a query."""
        query, every = f"tags.`{_RECORD_TAG}` = '{record}'", self.entities.ViewType.ALL
        return next(iter(self.client.search_runs(self.experiments, query, every)), None)

    def _was_deleted(self, record: str, logged: Any, was_logged: bool) -> bool:
        """By the user: from this store, or from the one that it replaces."""
        if logged:
            return bool(
                logged.info.lifecycle_stage != "active" or logged.info.experiment_id != self.experiments[-1]
            )
        if not (self.old_client and was_logged):
            return False
        active = [experiment.experiment_id for experiment in self.old_client.search_experiments()]
        return not self.old_client.search_runs(active, f"tags.`{_RECORD_TAG}` = '{record}'")

    def _open(self, unfinished: Any, name: str, tags: Mapping[str, str], started: int) -> str:
        run = unfinished or self.client.create_run(self.experiments[-1], started, dict(tags), name)
        return str(run.info.run_id)

    def _tags(self, tags: Mapping[str, object]) -> list[Any]:
        return [self.entities.RunTag(name, str(value)) for name, value in tags.items()]

    def _metrics(self, row: Any, time: int) -> list[Any]:
        return [
            self.entities.Metric(str(name), float(value), time, 0)
            for name, value in row.items()
            if isinstance(value, Real) and not isinstance(value, bool) and math.isfinite(value)
        ]

    def _curves(self, run: Run, time: int) -> list[Any]:
        """MLflow's UI groups the charts by what stands before the slash. Folds count from 1."""
        if run.curves is None:
            return []
        shown = run.curves[run.curves["fold"].isin(run.curves["fold"].unique()[:CURVE_FOLDS])]
        return [
            self.entities.Metric(f"{name}/fold {fold + 1}", float(value), time, int(step))
            for fold, name, step, value in shown.itertuples(index=False)
        ]

    def _dataset(self, manifest: Manifest) -> Any:
        size = {name: getattr(manifest, name) for name in ("mirnas", "diseases", "pairs")}
        source = json.dumps({"tags": {"citation": manifest.dataset_citation}})
        dataset = self.entities.Dataset(
            manifest.dataset, manifest.dataset_fingerprint, "code", source, profile=json.dumps(size)
        )
        return self.entities.DatasetInput(dataset, [self.entities.InputTag("mlflow.data.context", "eval")])

    def _upload(self, run_id: str, folder: Path, *names: str) -> None:
        for name in (name for name in names if (folder / name).is_file()):
            self.client.log_artifact(run_id, str(folder / name))


def _milliseconds(time: str) -> int:
    """Format 1 kept no times for a command."""
    return round(1000 * datetime.fromisoformat(time or now()).timestamp())


def _name(m: Manifest) -> str:
    """It ends with part of the fingerprint, for runs that differ in something else, such as their code."""
    changed = {name: value for name, value in m.params.items() if value != m.default_params.get(name, value)}
    changed |= m.similarity_params | ({} if m.tune == "none" else {"tune": m.tune})
    method = " ".join([m.predictor, *(f"{name}={value}" for name, value in changed.items())])
    test = [m.dataset, *([m.similarity] if m.has_preset else []), m.protocol, f"seed {m.seed}"]
    return f"{method[:150]} on {', '.join(test)[:150]} ({m.fingerprint[-6:]})"


def _params(manifest: Manifest) -> dict[str, Any]:
    params = {name: getattr(manifest, name) for name in _PARAMS}
    for scope in ("dataset", "similarity", "protocol", "predictor", "tune"):
        values = manifest.params if scope == "predictor" else getattr(manifest, f"{scope}_params")
        params |= {f"{scope}.{name}": value for name, value in values.items()}
    return params


def _facts(manifest: Manifest) -> dict[str, Any]:
    facts = {name: getattr(manifest, name) for name in _TAGS}
    facts |= {f"version.{name}": version for name, version in manifest.versions.items()}
    return facts | {"warnings": json.dumps(manifest.warnings)}
