"""LSGSP, and the two methods that are built here from its steps."""

from mdabench import hookimpl
from mdabench_lsgsp.gstrw import Gstrw
from mdabench_lsgsp.idnc import Idnc
from mdabench_lsgsp.lsgsp import LSGSP

__all__ = ["LSGSP", "Gstrw", "Idnc"]


@hookimpl
def mdabench_predictors() -> list[type]:
    return [LSGSP, Idnc, Gstrw]
