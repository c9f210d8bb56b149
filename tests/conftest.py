import gc
import os
import shutil

import pytest
from hypothesis import settings
from threadpoolctl import threadpool_limits

from mdabench.report.pictures import Pictures
from mdabench.run import mirror, mlflow_process

os.environ["MLFLOW_DISABLE_TELEMETRY"] = "true"
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")
gc.set_threshold(50_000)  # with MLflow and PyTorch loaded, each full search for garbage is slow


@pytest.fixture(autouse=True)
def no_outside_tracking(monkeypatch):
    monkeypatch.delenv("MLFLOW_TRACKING_URI", raising=False)


@pytest.fixture(autouse=True, scope="session")
def quick_mlflow(tmp_path_factory):
    """MLflow is loaded once, in this process. It creates the first store, and later ones are copies."""
    empty_store, open_local = tmp_path_factory.mktemp("mlflow") / "empty.db", mirror._open_local

    def open_a_copy(path):
        is_new = not path.exists()
        if is_new and empty_store.exists():
            shutil.copy(empty_store, path)
        open_local(path)
        if is_new and not empty_store.exists():
            shutil.copy(path, empty_store)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(mirror, "_open_local", open_a_copy)
        patch.setattr(mlflow_process, "open_mlflow_process", lambda jobs: mlflow_process.MlflowProcess())
        yield


@pytest.fixture(autouse=True)
def no_figures(request):
    """They take most of a small command's time. The report's tests and the manual's samples draw them."""
    with pytest.MonkeyPatch.context() as patch:
        if request.path.parent.name != "report":
            patch.setattr("mdabench.report.figures.pictures", lambda section: Pictures())
        yield


@pytest.fixture(autouse=True, scope="module")
def one_thread(request):
    """Two test processes slow each other's BLAS threads. The harness must set this limit itself."""
    with threadpool_limits(None if request.path.parent.name in ("harness", "kit") else 1):
        yield


@pytest.fixture(scope="session")
def real_data():
    """The download cache. Tests that take this fixture skip without one."""
    if not os.environ.get("MDABENCH_DATA"):
        pytest.skip("needs the real datasets: set MDABENCH_DATA to a filled download cache")
    return os.environ["MDABENCH_DATA"]
