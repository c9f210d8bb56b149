"""Where the scores can differ from zero. Elsewhere rounding noise would break ties that are exact."""

import numpy as np

from mdabench import Mask, Training


def support(train: Training, beta: float, lambdas: tuple[float, float]) -> Mask:
    """The cells of each connected group of miRNAs and diseases that has enough training pairs.

    The objective is a sum over the groups, and zero is best for the cells between two of them.
    Within one, zero is best unless a singular value of 2 beta A exceeds 1.
    """
    known = train.associations > 0
    mirnas = (train.mirna_similarity > 0) & (lambdas[0] > 0)
    diseases = (train.disease_similarity > 0) & (lambdas[1] > 0)
    links = np.block([[mirnas | mirnas.T, known], [known.T, diseases | diseases.T]])

    cells = np.zeros_like(known)
    waiting = known.any(axis=1)
    while waiting.any():
        rows, columns = np.split(connected_to(int(waiting.argmax()), links), [len(known)])
        waiting &= ~rows
        if exceeds_one(known[rows][:, columns], 2 * beta):
            cells[rows] = columns
    return cells


def connected_to(node: int, links: Mask) -> Mask:
    # SciPy's search would first convert this dense graph, which takes longer than searching it.
    reached: Mask = np.arange(len(links)) == node
    newest = reached
    while newest.any():
        newest = links[newest].any(axis=0) & ~reached
        reached = reached | newest
    return reached


def exceeds_one(block: Mask, scale: float) -> bool:
    """Whether the largest singular value of scale * block does. It is at least the length of any row."""
    return bool(scale**2 * block.sum(axis=1).max() > 1 or scale * np.linalg.norm(block, 2) > 1 + 1e-9)
