"""The protocols: which pairs each fold tests."""

from mdabench import hookimpl
from mdabench_protocols.cross_validation import Holdout, Kfold, Loocv, NewDisease, NewMirna
from mdabench_protocols.forecast import Forecast
from mdabench_protocols.given import Given
from mdabench_protocols.temporal import Temporal


@hookimpl
def mdabench_protocols() -> list[type]:
    return [Loocv, Kfold, Holdout, NewDisease, NewMirna, Temporal, Forecast, Given]
