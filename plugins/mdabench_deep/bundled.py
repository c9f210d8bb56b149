"""The bundled networks: their options, inputs and sources. Each one's layers are in the file of its name."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from mdabench import Matrix, Side, Training, parameter
from mdabench.algebra import INTEGRATION_RULES, integrated_similarity
from mdabench_deep.network import Network

if TYPE_CHECKING:
    from mdabench_deep.model import Model

_EPOCHS = "full-batch steps; with a validation split, the most"
_INTEGRATION = "how GIP fills the gaps of the similarities"


@dataclass
class IntegratedNetwork(Network):
    """A network on integrated similarities: the preset's, completed by this fold's GIP kernel."""

    integration: str = parameter("mask", _INTEGRATION, choices=INTEGRATION_RULES)

    def integrated(self, train: Training, side: Side, semantic: str = "semantic") -> Matrix:
        return integrated_similarity(train, side, self.integration, semantic)


@dataclass
class Nimcgcn(IntegratedNetwork):
    """NIMCGCN: a graph convolutional network a side; the score is the product of their outputs."""

    width: int = parameter(256, "of the convolutions; the dense layers have all, half, a quarter", at_least=4)
    alpha: float = parameter(0.2, "an unknown pair's weight; a known one has 1 - alpha", above=0, below=1)

    citation = "Li et al., Bioinformatics 2020;36:2538, doi:10.1093/bioinformatics/btz965"
    search_space = {"alpha": (0.1, 0.2, 0.4), "epochs": (100, 300)}

    def build(self, train: Training) -> "Model":
        from mdabench_deep.nimcgcn import NimcgcnModel

        mirnas, diseases = self.integrated(train, "mirna"), self.integrated(train, "disease")
        return NimcgcnModel(train, mirnas, diseases, self.width, self.alpha)


@dataclass
class Minimda(IntegratedNetwork):
    """MINIMDA: mixed-order graph convolutions. As released, a miRNA term plus a disease term."""

    width: int = parameter(64, "of a node's vector", at_least=1)
    neighbours: int = parameter(21, "of a node in its similarity graph", at_least=1)
    train_convolutions: bool = parameter(False, "the authors' code leaves them at their random start")
    activation: str = parameter("none", "between the last two layers", choices=("none", "relu"))
    weight_decay: float = parameter(1e-3, "of AdamW", at_least=0)

    citation = "Lou et al., Brief Bioinform 2022;23:bbac159"
    search_space = {"train_convolutions": (False, True), "activation": ("none", "relu"), "epochs": (100, 300)}
    decoupled_decay = True

    def build(self, train: Training) -> "Model":
        from mdabench_deep.minimda import MinimdaModel

        return MinimdaModel(
            train,
            self.integrated(train, "mirna"),
            self.integrated(train, "disease", "semantic_mean"),
            width=self.width,
            neighbours=self.neighbours,
            train_convolutions=self.train_convolutions,
            activation=self.activation,
        )


@dataclass
class Agaemd(Network):
    """AGAEMD: a graph attention auto-encoder on the pairs, with the similarities as features."""

    width: int = parameter(200, "of a head", at_least=1)
    heads: int = parameter(6, "attention heads in a layer", at_least=1)
    layers: int = parameter(4, "attention layers", at_least=1)
    dropout: float = parameter(0.6, "the share of values dropped in training", at_least=0, below=1)
    plateau: int = parameter(101, "it stops after this many epochs with no lower training loss", at_least=1)
    epochs: int = parameter(5000, "the most full-batch steps", at_least=1)
    learning_rate: float = parameter(1e-4, "the optimiser's step size", above=0)
    weight_decay: float = parameter(1e-2, "the L2 penalty", at_least=0)

    citation = "Zhang et al., IEEE/ACM Trans Comput Biol Bioinform 20:1308"
    search_space = {"learning_rate": (1e-4, 1e-3), "dropout": (0.3, 0.6), "layers": (2, 4)}

    def build(self, train: Training) -> "Model":
        from mdabench_deep.agaemd import AgaemdModel

        return AgaemdModel(
            train, width=self.width, heads=self.heads, layers=self.layers, dropped=self.dropout
        )

    def has_settled(self, losses: Sequence[float]) -> bool:
        return len(losses) - 1 - int(np.argmin(losses)) >= self.plateau


@dataclass
class Mmgcn(Network):
    """MMGCN: graph convolutions on two similarities a side, weighed by a learned gate."""

    width: int = parameter(256, "of the convolutions; the output has half", at_least=2)
    mirna_view: str = parameter("sequence", "the similarity that joins the preset's")
    disease_view: str = parameter("disease_function", "the same for the diseases")
    epochs: int = parameter(651, _EPOCHS, at_least=1)

    citation = "Tang et al., Brief Bioinform 2021;22:bbab174"
    search_space = {"epochs": (100, 300, 651), "width": (64, 256)}

    def build(self, train: Training) -> "Model":
        from mdabench_deep.mmgcn import MmgcnModel

        mirnas = train.mirna_similarity, self._second_view(train, "mirna", self.mirna_view)
        diseases = self._second_view(train, "disease", self.disease_view), train.disease_similarity
        return MmgcnModel(train, mirnas, diseases, self.width)

    def _second_view(self, train: Training, side: Side, name: str) -> Matrix:
        is_default = f"{side}_view" not in self.changed_parameters()
        if is_default and not train.has_similarity(name, side):
            train.warn(f"gip in place of {name}")
            name = "gip"
        return train.similarity(name, side)


@dataclass
class Mamfgat(IntegratedNetwork):
    """MAMFGAT: graph attention on the similarities and on the pairs, fused and contrasted."""

    width: int = parameter(64, "of a head; the first layer's have twice that", at_least=1)
    heads: int = parameter(10, "attention heads in a layer", at_least=1)
    neighbours: int = parameter(21, "of a node in its similarity graph", at_least=1)
    dropout: float = parameter(0.2, "the share of values dropped in training", at_least=0, below=1)
    weight_decay: float = parameter(1e-3, "of AdamW", at_least=0)

    citation = "Jin et al., Comput Biol Med 2024;169:107904"
    search_space = {"epochs": (100, 300), "dropout": (0.2, 0.5), "neighbours": (10, 21)}
    decoupled_decay = True

    def build(self, train: Training) -> "Model":
        from mdabench_deep.mamfgat import MamfgatModel

        return MamfgatModel(
            train,
            self.integrated(train, "mirna"),
            self.integrated(train, "disease"),
            width=self.width,
            heads=self.heads,
            neighbours=self.neighbours,
            dropped=self.dropout,
        )


@dataclass
class Hgclamir(IntegratedNetwork):
    """HGCLAMIR: hypergraph convolutions on two contrasted views, mixed by attention."""

    integration: str = parameter("nonzero_average", _INTEGRATION, choices=INTEGRATION_RULES)
    width: int = parameter(256, "of the convolutions; the dense layers have all, half, a quarter", at_least=4)
    neighbours: int = parameter(12, "the others in a node's hyperedge", at_least=1)
    clusters: int = parameter(9, "of k-means", at_least=1)
    alpha: float = parameter(0.11, "an unknown pair's weight; a known one has 1 - alpha", above=0, below=1)
    dropout: float = parameter(0.1, "the share of values dropped in training", at_least=0, below=1)
    epochs: int = parameter(650, _EPOCHS, at_least=1)
    learning_rate: float = parameter(1e-4, "the optimiser's step size", above=0)
    weight_decay: float = parameter(1e-5, "the L2 penalty", at_least=0)

    citation = "Ouyang et al., PLoS Comput Biol 2024;20:e1011927"
    search_space = {"epochs": (300, 650), "alpha": (0.05, 0.11, 0.2)}

    def build(self, train: Training) -> "Model":
        from mdabench_deep.hgclamir import HgclamirModel

        return HgclamirModel(
            train,
            self.integrated(train, "mirna"),
            self.integrated(train, "disease"),
            width=self.width,
            neighbours=self.neighbours,
            clusters=self.clusters,
            alpha=self.alpha,
            dropped=self.dropout,
        )


@dataclass
class Lightgcn(Network):
    """LightGCN: learned vectors, smoothed over the graph of pairs and trained to rank. Uses no similarity."""

    width: int = parameter(64, "of a node's vector", at_least=1)
    layers: int = parameter(3, "the highest power of the graph", at_least=0)
    ridge: float = parameter(1e-4, "the L2 penalty on the vectors of each example", at_least=0)
    epochs: int = parameter(1000, _EPOCHS, at_least=1)

    citation = "He et al., SIGIR 2020:639"
    search_space = {"epochs": (100, 300, 1000), "ridge": (1e-4, 1e-2)}
    reconstruction = "The formulas were not checked against the paper, and full-batch training is our choice."

    def build(self, train: Training) -> "Model":
        from mdabench_deep.lightgcn import LightgcnModel

        return LightgcnModel(train, self.width, self.layers, self.ridge)
