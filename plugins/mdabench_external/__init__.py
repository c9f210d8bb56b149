"""Methods written in other languages, or run on other machines."""

from mdabench import hookimpl
from mdabench_external.command import Command
from mdabench_external.external import External

__all__ = ["Command", "External"]


@hookimpl
def mdabench_predictors() -> list[type]:
    return [Command, External]
