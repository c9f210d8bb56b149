import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import roc_auc_score

from mdabench import Dataset, Fold, InputError
from mdabench.ranks import rank_share, shares_among
from mdabench.run.ranking import Ranker
from mdabench.run.split import split_of
from mdabench_protocols import Holdout, Kfold, Loocv, NewDisease, NewMirna

KNOWN = np.array([[1, 1, 0], [1, 0, 0], [0, 1, 1], [0, 0, 1]])
TOY = Dataset(KNOWN, list("abcd"), list("xyz"))


def test_hand_worked_ranks():
    scores = np.array([[0.5, 9, 0.5], [9, 0.1, 0.7], [0.2, 9, 9], [0.5, 0.3, 9]])
    ranker = Ranker(KNOWN > 0, KNOWN == 0)
    (ranks,) = ranker.rank(scores, Fold(np.array([0]), np.array([0])), 7)
    # The six candidates score .5, .1, .7, .2, .5, .3; those of disease x score .2 and .5.
    assert (ranks["below"], ranks["tied"], ranks["candidates"]) == (3, 2, 6)
    assert (ranks["local_below"], ranks["local_tied"], ranks["local_candidates"]) == (1, 1, 2)
    assert (ranks["mirna_degree"], ranks["disease_degree"], ranks["fold"]) == (1, 1, 7)
    # With r + 1 = 2, 2, 3, 2 and c + 1 = 2, 3, 3, they weigh 6, 6, 6, 6, 4, 6.
    assert ranks["matched_share"] == pytest.approx((18 + 10 / 2) / 34)


@given(seed=st.integers(0, 10_000), held=st.sampled_from([1, 5, 60]), levels=st.sampled_from([1, 4, 10_000]))
def test_counting_and_binning_equal_scikit_learn(seed, held, levels):
    rng = np.random.default_rng(seed)
    known = np.zeros((25, 18))
    known.flat[rng.choice(known.size, 120, replace=False)] = 1
    scores = rng.integers(levels, size=known.shape).astype(float)
    rows, columns = rng.permutation(np.argwhere(known))[:held].T
    ranks = Ranker(known > 0, known == 0, cold_side="mirna").rank(scores, Fold(rows, columns), 0)

    rivals = scores[known == 0]
    labels, values = np.r_[np.ones(held), np.zeros(len(rivals))], np.r_[scores[rows, columns], rivals]
    shares = rank_share(ranks["below"], ranks["tied"], ranks["candidates"])
    assert shares.mean() == pytest.approx(roc_auc_score(labels, values))
    assert shares_among(np.sort(rivals), ranks["score"]) == pytest.approx(shares)

    train = known.copy()
    train[rows, columns] = 0
    weights = np.r_[np.ones(held), np.outer(train.sum(1) + 1, train.sum(0) + 1)[known == 0]]
    assert ranks["matched_share"].mean() == pytest.approx(
        roc_auc_score(labels, values, sample_weight=weights)
    )
    warm = np.outer(train.any(1), train.any(0))
    held_warm, warm_rivals = scores[rows, columns][warm[rows, columns]], scores[warm & (known == 0)]
    truth = np.r_[np.ones(len(held_warm)), np.zeros(len(warm_rivals))]
    warm_shares = rank_share(ranks["warm_below"], ranks["warm_tied"], ranks["warm_candidates"])
    assert np.array_equal(np.isfinite(warm_shares), warm[rows, columns])
    assert np.nanmean(warm_shares) == pytest.approx(roc_auc_score(truth, np.r_[held_warm, warm_rivals]))
    own = scores[rows[0]][known[rows[0]] == 0]
    assert ranks["local_below"][0] == (own < scores[rows[0], columns[0]]).sum()


@pytest.mark.parametrize("kind", [np.float32, np.float64])
@pytest.mark.parametrize("held", [20, 300])
def test_binning_in_blocks_gives_just_what_counting_gives(held, kind, monkeypatch):
    rng = np.random.default_rng(0)
    known = rng.random((300, 250)) < 0.01
    scores = rng.normal(size=known.shape).round(2).astype(kind)  # with ties, and with both 0 and -0
    fold = Fold(*rng.permutation(np.argwhere(known))[:held].T)
    binned = Ranker(known, ~known).rank(scores, fold)
    monkeypatch.setattr("mdabench.run.ranking._MOST_COUNTED", held)
    assert binned.tobytes() == Ranker(known, ~known).rank(scores, fold).tobytes()


def cells(split):
    return [sorted(zip(fold.rows.tolist(), fold.columns.tolist(), strict=True)) for fold in split.folds]


def test_what_each_protocol_hides():
    pairs = [(0, 0), (0, 1), (1, 0), (2, 1), (2, 2), (3, 2)]
    assert cells(split_of(Loocv(), TOY, 0)) == [[pair] for pair in pairs]
    assert cells(split_of(NewDisease(), TOY, 0)) == [[(0, 0), (1, 0)], [(0, 1), (2, 1)], [(2, 2), (3, 2)]]
    assert cells(split_of(NewMirna(), TOY, 0)) == [pairs[:2], pairs[2:3], pairs[3:5], pairs[5:]]
    folds = cells(split_of(Kfold(folds=3, repeats=2), TOY, 0))
    for repeat in (folds[:3], folds[3:]):
        assert sorted(pair for fold in repeat for pair in fold) == pairs
    assert [len(fold) for fold in cells(split_of(Holdout(train_fraction=0.33, repeats=2), TOY, 0))] == [4, 4]
    assert len(cells(split_of(Loocv(sample=4), TOY, 0))) == 4


@pytest.mark.parametrize("protocol", [Loocv(), Kfold(folds=2), Holdout(), NewDisease(), NewMirna()])
def test_no_known_pair_is_a_candidate(protocol):
    assert np.array_equal(split_of(protocol, TOY, 0).ranker.candidates, KNOWN == 0)


def test_a_split_depends_on_the_seed():
    first, again, other = (split_of(Kfold(folds=3), TOY, seed).fingerprint for seed in (0, 0, 1))
    assert first == again != other


@pytest.mark.parametrize(
    "protocol", [Kfold(folds=7), Holdout(train_fraction=0.01), Holdout(train_fraction=0.99)]
)
def test_an_impossible_split_is_refused(protocol):
    with pytest.raises(InputError, match="pairs"):
        split_of(protocol, TOY, 0)


def test_a_pair_known_under_a_sibling_locus_is_not_warm():
    known = np.array([[1, 1, 0, 0], [1, 0, 1, 0], [1, 1, 1, 1], [0, 0, 0, 1]]) > 0
    ranker, scores = Ranker(known, ~known, loci=[[0, 1]]), np.arange(16.0).reshape(4, 4)
    # Of the seven unknown cells, (0, 2) and (1, 1) are known under the other locus.
    for rows, columns, warm in ([0], [0], [0]), ([0], [1], [5]), ([0, 1], [0, 0], [5, 5]):
        assert (
            ranker.rank(scores, Fold(np.array(rows), np.array(columns)))["warm_candidates"].tolist() == warm
        )
