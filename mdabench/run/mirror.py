"""Opens MLflow's store. The one in the output folder is only a mirror, so a broken one is made anew."""

import os
import re
import shlex
import sqlite3
import threading
from concurrent.futures import Future
from contextlib import closing, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from mdabench.core.files import write_atomically
from mdabench.run.mlflow_process import import_mlflow
from mdabench.run.progress import tell
from mdabench.run.store import Store

CONNECT_SECONDS = 10
_DATABASES = ("sqlite", "postgresql", "mysql", "mssql")
_MOVED, _UNFINISHED = "links to the folder's old place", "was left unfinished"


def tracking_uri(store: Store) -> str:
    """The store that the user named, or else the output folder's."""
    return os.environ.get("MLFLOW_TRACKING_URI") or _uri(store.folder / "mlflow.db")


def how_to_view(store: Store) -> str:
    """An address, or a command that starts MLflow's UI."""
    uri = without_password(tracking_uri(store))
    return uri if uri.startswith("http") else f"mlflow ui --backend-store-uri {shlex.quote(uri)}"


def without_password(text: str) -> str:
    """With the password of any address in it masked."""
    return re.sub(r"(://[^/:@\s]*):[^/@\s]*@", r"\1:***@", text)


def needs_repair(store: Store) -> bool:
    """Whether the folder has a mirror of its own that needs repair."""
    path = store.folder / "mlflow.db"
    return not os.environ.get("MLFLOW_TRACKING_URI") and path.exists() and bool(_fault(path))


def open_mirror(folder: Path) -> Path | None:
    """Open MLflow's store, creating or repairing it if need be.

    The caller holds the folder's lock: two processes cannot create one database at once.

    Returns:
        The file of the store that this one replaces, if the folder has moved.
    """
    if uri := os.environ.get("MLFLOW_TRACKING_URI"):
        if uri.startswith(_DATABASES):
            _connect_once(uri)
        _client(uri)
        return None
    path = folder / "mlflow.db"
    if not (fault := _fault(path) if path.exists() else ""):
        is_new = not path.exists()
        try:
            _open_local(path)
            return None
        except Exception as error:
            if is_new or "locked" in str(error) or _is_someone_elses(path):
                raise
            fault = "cannot be opened"
    kept = path.with_name(f"mlflow-{datetime.now(UTC):%Y%m%dT%H%M%S.%f}.db")
    for marker in folder.glob("commands/*.logged"):
        marker.rename(marker.with_suffix(".was-logged"))
    for ending in ("-journal", "-wal", "-shm", ""):
        with suppress(FileNotFoundError):
            Path(f"{path}{ending}").rename(f"{kept}{ending}")
    tell(f"MLflow's store {fault}, so it is made anew. The old file is {kept}.")
    _open_local(path)
    return kept if fault == _MOVED else None


def client_of(folder: Path) -> Any:
    """MLflow's client, once `open_mirror` has been called."""
    uri = os.environ.get("MLFLOW_TRACKING_URI")
    return _client(uri) if uri else file_client(folder / "mlflow.db")


def file_client(path: Path) -> Any:
    # MLflow keeps one connection for each address. The file's number makes a new file a new address.
    return _client(f"{_uri(path)}?timeout=20.{path.stat().st_ino}")


def _home(path: Path) -> Path:
    """Holds the folder that the store's links lead to. It is empty while the store is being created."""
    return path.with_name(".mlflow-home")


def _fault(path: Path) -> str:
    try:
        with closing(sqlite3.connect(path)) as database:
            is_intact = database.execute("PRAGMA quick_check").fetchone() == ("ok",)
    except sqlite3.OperationalError:  # locked or unreadable, which says nothing against the file
        return ""
    except sqlite3.DatabaseError:
        is_intact = False
    home = _home(path).read_bytes() if _home(path).exists() else bytes(path.parent)
    if not is_intact or (not path.stat().st_size and home):
        return "is damaged"
    return _UNFINISHED if not home else _MOVED if home != bytes(path.parent) else ""


def _is_someone_elses(path: Path) -> bool:
    """Whether it holds runs that mdabench never logged, as a project's own store of an older MLflow does."""
    if _home(path).exists() or any(path.parent.glob("commands/*.logged")):
        return False
    with suppress(sqlite3.Error), closing(sqlite3.connect(path)) as database:
        return database.execute("SELECT 1 FROM runs LIMIT 1").fetchone() is not None
    return False


def _open_local(path: Path) -> None:
    if not path.exists():
        write_atomically(_home(path), b"")
        path.touch()
    client = file_client(path)
    client.search_runs(
        [experiment.experiment_id for experiment in client.search_experiments()], max_results=1
    )
    write_atomically(_home(path), bytes(path.parent))


def _uri(path: Path) -> str:
    return "sqlite:///" + path.as_posix().replace("%", "%25").replace("?", "%3F")


def _client(uri: str) -> Any:
    return import_mlflow().MlflowClient(uri)


def _connect_once(uri: str) -> None:
    """MLflow would try a dead database for 100 seconds, and has no setting for that."""
    import sqlalchemy

    answer: Future[None] = Future()

    def connect() -> None:
        try:
            url = sqlalchemy.make_url(uri)
            if url.get_backend_name() == "sqlite" and url.database:  # as MLflow itself would
                Path(url.database).parent.mkdir(parents=True, exist_ok=True)
            sqlalchemy.create_engine(url, poolclass=sqlalchemy.NullPool).connect().close()
            answer.set_result(None)
        except Exception as error:
            answer.set_exception(error)

    threading.Thread(target=connect, daemon=True).start()
    try:
        answer.result(CONNECT_SECONDS)
    except TimeoutError:
        raise ConnectionError(f"its database did not answer within {CONNECT_SECONDS} s") from None
