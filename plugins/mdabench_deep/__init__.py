"""Graph networks, and the base that they share with users' own. Importing this does not import PyTorch."""

from mdabench import hookimpl
from mdabench_deep.bundled import Agaemd, Hgclamir, Lightgcn, Mamfgat, Minimda, Mmgcn, Nimcgcn
from mdabench_deep.network import Network

__all__ = ["Agaemd", "Hgclamir", "Lightgcn", "Mamfgat", "Minimda", "Mmgcn", "Network", "Nimcgcn"]


@hookimpl
def mdabench_predictors() -> list[type]:
    return [Nimcgcn, Minimda, Agaemd, Mmgcn, Mamfgat, Hgclamir, Lightgcn]
