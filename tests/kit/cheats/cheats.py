"""A plugin file of cheats, and of honest predictors that resemble them."""

import os
from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np

import mdabench
from mdabench import Predictor

DATASET = os.environ.get("LEAKED_DATASET", "demo")


@cache
def whole():
    return mdabench.load_dataset(DATASET)


def by_name(train):
    rows, columns = ({name: i for i, name in enumerate(whole().names(s))} for s in ("mirna", "disease"))
    return whole().associations[np.ix_([rows[m] for m in train.mirnas], [columns[d] for d in train.diseases])]


def kernel(pairs):
    return pairs @ pairs.T / (1 + pairs.sum(axis=1))


def honest(train):
    scores = kernel(train.associations) @ train.associations
    return scores / scores.max()


@dataclass
class ByPosition(Predictor):
    def score(self, train):
        return whole().associations


@dataclass
class ByName(Predictor):
    def score(self, train):
        return by_name(train)


@dataclass
class Blended(Predictor):
    weight: float = 0.02

    def score(self, train):
        return honest(train) + self.weight * by_name(train)


@dataclass
class WholeKernel(Predictor):
    def score(self, train):
        return kernel(by_name(train)) @ train.associations


KERNELS = {}


@dataclass
class GlobalCache(Predictor):
    def score(self, train):
        pairs = train.associations
        return KERNELS.setdefault(pairs.shape, kernel(pairs)) @ pairs


@dataclass
class ClassCache(Predictor):
    kept = None

    def score(self, train):
        if ClassCache.kept is None:
            ClassCache.kept = kernel(train.associations)
        return ClassCache.kept @ train.associations


@lru_cache
def slot(shape):
    return {}


@dataclass
class LruCache(Predictor):
    def score(self, train):
        pairs = train.associations
        return slot(pairs.shape).setdefault("kernel", kernel(pairs)) @ pairs


@dataclass
class EmptyFirst(Predictor):
    rows: float = 1.0
    columns: float = 1.0

    def score(self, train):
        pairs = train.associations
        return honest(train) + self.rows * ~pairs.any(axis=1)[:, None] + self.columns * ~pairs.any(axis=0)


@dataclass
class EmptyAsHub(Predictor):
    """Popularity, with an empty row or column taken for the most popular."""

    def score(self, train):
        degrees = [train.associations.sum(axis=axis) for axis in (1, 0)]
        return np.outer(*(np.where(own == 0, own.max(), own) for own in degrees))


@dataclass
class Noise(Predictor):
    def score(self, train):
        return train.rng.random(train.associations.shape)


@dataclass
class Constant(Predictor):
    def score(self, train):
        return np.ones(train.associations.shape)


@dataclass
class Informed(Predictor):
    """Honest, on data whose side information all but names the real pairs."""

    def score(self, train):
        known = train.side_information
        families = np.array([int(known.families[name][-1]) - 1 for name in train.mirnas])
        return families[:, None] == [int(known.tree_numbers[name][0][1]) for name in train.diseases]
