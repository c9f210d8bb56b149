"""MLflow mirrors the output folder: a parent run for each command, a child for each result."""

import json
import logging
import math
import os
import re
import shlex
import time
from collections.abc import Callable, Iterator, Sequence
from numbers import Real
from pathlib import Path
from typing import Any

import pandas as pd

from mdabench.core.arrays import digest
from mdabench.core.errors import InputError
from mdabench.run.record import Manifest, Run
from mdabench.run.store import Command, Store

EXPERIMENT = "mdabench"
_RECORD_TAG = "mdabench.record"
_PARAMS = ("dataset", "similarity", "protocol", "predictor", "tune", "seed")
_TAGS = ("fingerprint", "dataset_fingerprint", "split_fingerprint", "status", "simulated", "inputs", "leaky")


def tracking_uri(store: Store) -> str:
    path = (store.folder / "mlflow.db").as_posix()
    return os.environ.get("MLFLOW_TRACKING_URI") or "sqlite:///" + path.replace("%", "%25").replace(
        "?", "%3F"
    )


def how_to_view(store: Store) -> str:
    uri = without_password(tracking_uri(store))
    return uri if uri.startswith("http") else f"mlflow ui --backend-store-uri {shlex.quote(uri)}"


def without_password(text: str) -> str:
    return re.sub(r"(://[^/:@\s]*):[^/@\s]*@", r"\1:***@", text)


def mirror(store: Store, results_of: Callable[[str], tuple[Command, Sequence[Run], pd.DataFrame]]) -> None:
    """Log each command that is not logged yet, given its runs and leaderboard by its id."""
    # The lock also covers creating the store, which fails if two processes do it at once.
    with store.lock:
        tracker = _Tracker(store)
        for name in store.command_ids():
            marker = store.folder / "commands" / f"{name}.logged"
            if not marker.exists():
                try:
                    tracker.log(*results_of(name))
                except InputError as error:  # deleted or damaged since: that must not stop all later logging
                    logging.getLogger("mdabench").warning(
                        "An earlier command is left out of MLflow. %s", error
                    )
                marker.touch()


class _Tracker:
    def __init__(self, store: Store) -> None:
        # MLflow reads these as it is imported. By default it would retry a dead server for minutes.
        os.environ["MLFLOW_DISABLE_TELEMETRY"] = "true"
        os.environ.setdefault("MLFLOW_HTTP_REQUEST_MAX_RETRIES", "1")
        os.environ.setdefault("MLFLOW_HTTP_REQUEST_TIMEOUT", "20")
        os.environ.setdefault("MLFLOW_SUPPRESS_PRINTING_URL_TO_STDOUT", "true")
        import mlflow

        for name in ("mlflow", "alembic"):
            logging.getLogger(name).setLevel(logging.WARNING)
        self.store = store
        self.entities = mlflow.entities
        self.client = mlflow.MlflowClient(tracking_uri(store))
        self.experiment = self._experiment()

    def _experiment(self) -> str:
        on_server = tracking_uri(self.store).startswith(("http", "databricks"))
        artifacts = None if on_server else (self.store.folder / "mlartifacts").as_uri()
        name = os.environ.get("MLFLOW_EXPERIMENT_NAME", EXPERIMENT)
        found = self.client.get_experiment_by_name(name)
        if found and not on_server and found.artifact_location != artifacts:
            # An experiment's artifact path is fixed, and this one's is in another output folder.
            name = f"{name}-{digest(artifacts)[:6]}"
            found = self.client.get_experiment_by_name(name)
        if found and found.lifecycle_stage != "active":
            self.client.restore_experiment(found.experiment_id)
        # Without this tag the UI opens on its pages for language models, not on the runs.
        kind = {"mlflow.experimentKind": "custom_model_development"}
        return str(found.experiment_id if found else self.client.create_experiment(name, artifacts, kind))

    def log(self, command: Command, runs: Sequence[Run], board: pd.DataFrame) -> None:
        records = {digest(run.manifest.fingerprint, run.manifest.finished): run for run in runs}
        logged = {run.data.tags[_RECORD_TAG]: run for run in self._find([digest(command.id), *records])}
        name = " ".join(["compare", *command.arguments])[:200]
        parent = self._open(logged.get(digest(command.id)), name, {_RECORD_TAG: digest(command.id)})
        rows = board.set_index("run")
        for record, run in records.items():
            row = rows.loc[run.manifest.fingerprint]
            if record not in logged or logged[record].info.status == "RUNNING":
                tags = {_RECORD_TAG: record, "mlflow.parentRunId": parent}
                self._fill(self._open(logged.get(record), str(row["label"])[:200], tags), run.manifest, row)
            elif new := [own for own in self._metrics(row) if own.key not in logged[record].data.metrics]:
                self.client.log_batch(logged[record].info.run_id, metrics=new)  # of a metric added since
        if command.id == self.store.command_ids()[-1]:  # the files are the last command's
            self._upload(parent, self.store.folder, "leaderboard.csv", "report.html")
        self.client.log_dict(parent, {"arguments": command.arguments, "runs": command.runs}, "command.json")
        self.client.set_terminated(parent, "FAILED" if command.failed else "FINISHED")

    def _find(self, records: Sequence[str]) -> Iterator[Any]:
        """Records are hexadecimal, so no text of the user's ever enters a query."""
        for record in records:
            yield from self.client.search_runs([self.experiment], f"tags.`{_RECORD_TAG}` = '{record}'")

    def _open(self, unfinished: Any, name: str, tags: dict[str, str]) -> str:
        return str(
            (unfinished or self.client.create_run(self.experiment, tags=tags, run_name=name)).info.run_id
        )

    def _fill(self, run_id: str, manifest: Manifest, row: Any) -> None:
        params = {name: getattr(manifest, name) for name in _PARAMS}
        for scope in ("dataset", "similarity", "protocol", "predictor", "tune"):
            values = manifest.params if scope == "predictor" else getattr(manifest, f"{scope}_params")
            params |= {f"{scope}.{name}": value for name, value in values.items()}
        tags = {name: getattr(manifest, name) for name in _TAGS}
        tags |= {f"version.{name}": version for name, version in manifest.versions.items()}
        tags["warnings"] = json.dumps(manifest.warnings)
        self.client.log_batch(
            run_id,
            metrics=self._metrics(row),
            params=[self.entities.Param(name, str(value)) for name, value in params.items()],
            tags=[self.entities.RunTag(name, str(value)) for name, value in tags.items()],
        )
        if manifest.status == "ok":
            self._upload(
                run_id, self.store.run_folder(manifest.fingerprint), "ranks.parquet", "manifest.json"
            )
        self.client.set_terminated(run_id, "FINISHED" if manifest.status == "ok" else "FAILED")

    def _metrics(self, row: Any) -> list[Any]:
        return [
            self.entities.Metric(str(name), float(value), int(time.time() * 1000), 0)
            for name, value in row.items()
            if isinstance(value, Real) and not isinstance(value, bool) and math.isfinite(value)
        ]

    def _upload(self, run_id: str, folder: Path, *names: str) -> None:
        for name in names:
            self.client.log_artifact(run_id, str(folder / name))
