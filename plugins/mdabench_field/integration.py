"""The base of the methods that fill the gaps of a similarity with the Gaussian interaction profile kernel."""

from dataclasses import dataclass
from typing import ClassVar

from mdabench import Matrix, Predictor, Side, Training, parameter
from mdabench.algebra import INTEGRATION_RULES, integrated_similarity


def rule(default: str) -> str:
    """The parameter `integration`, with this default."""
    return parameter(default, "how GIP fills the gaps of the similarities", choices=INTEGRATION_RULES)


@dataclass
class IntegratedPredictor(Predictor):
    """A method defined on integrated similarities: the preset's, completed by this fold's GIP kernel."""

    integration: str = rule("mask")

    semantic: ClassVar[str] = "semantic"
    """What it reads where the preset names semantic similarity."""

    def given(self, train: Training, side: Side) -> Matrix:
        return integrated_similarity(train, side, "none", self.semantic)

    def integrated(self, train: Training, side: Side) -> Matrix:
        return integrated_similarity(train, side, self.integration, self.semantic)
