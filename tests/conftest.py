import os

import pytest
from hypothesis import settings

os.environ["MLFLOW_DISABLE_TELEMETRY"] = "true"
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def no_outside_tracking(monkeypatch):
    monkeypatch.delenv("MLFLOW_TRACKING_URI", raising=False)


@pytest.fixture(scope="session")
def real_data():
    """The download cache. Tests that take this fixture skip without one."""
    if not os.environ.get("MDABENCH_DATA"):
        pytest.skip("needs the real datasets: set MDABENCH_DATA to a filled download cache")
    return os.environ["MDABENCH_DATA"]
