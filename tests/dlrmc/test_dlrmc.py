import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from helpers import training
from mdabench import Dataset, InputError, SideInformation, load_dataset
from mdabench_dlrmc import DLRMC
from mdabench_dlrmc.solver import threshold
from plain.dlrmc import dlrmc as plain_dlrmc

STATED_OPTIMUM = {"beta": 2, "lambda_mirna": 100, "lambda_disease": 10000}
SETTINGS = [
    {},
    {"beta": 4, "lambda_mirna": 0.0001, "lambda_disease": 0.0001},
    {"beta": 1, "lambda_mirna": 0, "lambda_disease": 0},
    {"beta": 1, "lambda_mirna": 0.1, "lambda_disease": 1},
    {"beta": 0.5, "lambda_mirna": 10000, "lambda_disease": 0.0001},
    {"beta": 0.25, "lambda_mirna": 0.0001, "lambda_disease": 10000},
    {"alpha": 1, "beta": 2},  # with a far smaller alpha, the paper's solver stops short of the minimum
    {"alpha": 5, "beta": 1, "lambda_mirna": 10},
    STATED_OPTIMUM,
]


def given_matrices(A, Sm=None, Sd=None):
    n, m = np.shape(A)
    Sm, Sd = np.eye(n) if Sm is None else Sm, np.eye(m) if Sd is None else Sd
    side = SideInformation({"supplied": Sm}, {"supplied": Sd})
    dataset = Dataset(A, [f"m{i}" for i in range(n)], [f"d{j}" for j in range(m)], side)
    return training(dataset, "supplied", "supplied")


def random_matrices(seed, n, m, density=0.3):
    rng = np.random.default_rng(seed)

    def similarity(size):
        upper = np.triu(rng.random((size, size)) * (rng.random((size, size)) < density), 1)
        return upper + upper.T + np.eye(size)

    return (rng.random((n, m)) < density).astype(float), similarity(n), similarity(m)


def objective(X, A, Sm, Sd, alpha, beta, lambda_mirna, lambda_disease):
    """Equation 6, whose sums over ordered pairs are twice the traces of Equation 7."""
    rows = (Sm * ((X[:, None] - X) ** 2).sum(axis=2)).sum() / 2
    columns = (Sd * ((X.T[:, None] - X.T) ** 2).sum(axis=2)).sum() / 2
    norms = np.linalg.norm(X, "nuc") + alpha * (X**2).sum() + beta * (A * (X - A) ** 2).sum()
    return norms + lambda_mirna * rows + lambda_disease * columns


def rank_shares(scores, known, rows, columns):
    """Global and local, with ties counting half."""

    def share(rivals, score):
        return ((rivals < score).mean() + (rivals <= score).mean()) / 2

    candidates = scores[~known]
    pairs = zip(scores[rows, columns], columns, strict=True)
    return np.array([(share(candidates, s), share(scores[~known[:, j], j], s)) for s, j in pairs]).T


@pytest.mark.parametrize("shape", [(24, 15), (15, 24)])
@pytest.mark.parametrize("settings", SETTINGS, ids=str)
def test_it_equals_the_papers_solver(settings, shape):
    matrices = random_matrices(1, *shape)
    train, expected = given_matrices(*matrices), plain_dlrmc(*matrices, **settings)
    assert expected.max() > 0.01
    assert DLRMC(**settings).score(train) == pytest.approx(expected, abs=0.02 * expected.max())
    assert DLRMC(**settings, tolerance=1e-5).score(train) == pytest.approx(expected, abs=5e-5)
    assert not train.warnings


def test_a_full_matrix_worked_by_hand():
    # X = x everywhere: 6x + 36 alpha x^2 + 36 beta (x - 1)^2 is least at (12 beta - 1) / (12 (alpha + beta)).
    train = given_matrices(np.ones((9, 4)), np.ones((9, 9)), np.ones((4, 4)))
    scores = DLRMC(alpha=3, beta=1, tolerance=1e-4).score(train)
    assert scores == pytest.approx(np.full((9, 4), 11 / 48), abs=1e-6)


powers = st.integers(-4, 4).map(lambda power: 10.0**power)
weights = st.sampled_from([0.25, 1, 4])


@given(st.integers(0, 999), st.integers(1, 12), st.integers(1, 12), weights, weights, powers, powers)
def test_no_other_matrix_has_a_lower_objective(seed, n, m, alpha, beta, lambda_mirna, lambda_disease):
    matrices, parameters = random_matrices(seed, n, m), (alpha, beta, lambda_mirna, lambda_disease)
    train = given_matrices(*matrices)
    X = DLRMC(*parameters).score(train)
    assert not train.warnings
    plain = plain_dlrmc(*matrices, beta, lambda_mirna, lambda_disease, alpha)
    least = min(objective(other, *matrices, *parameters) for other in (plain, 0 * X, 0.9 * X, 1.1 * X))
    assert objective(X, *matrices, *parameters) <= least * (1 + 1e-3)


@pytest.mark.parametrize("settings", [{}, STATED_OPTIMUM], ids=str)
def test_the_order_of_rows_and_the_choice_of_side_do_not_matter(settings):
    A, Sm, Sd = random_matrices(2, 20, 14)
    model = DLRMC(**settings, tolerance=1e-5)
    mirrored = DLRMC(None, model.beta, model.lambda_disease, model.lambda_mirna, tolerance=1e-5)
    scores = mirrored.score(given_matrices(A[::-1].T, Sd, Sm[::-1, ::-1]))
    assert scores.T[::-1] == pytest.approx(model.score(given_matrices(A, Sm, Sd)), abs=1e-5)


def test_only_the_symmetric_part_of_a_similarity_counts():
    A, Sm, Sd = random_matrices(3, 12, 9)
    model = DLRMC(beta=1, lambda_mirna=0.5, tolerance=1e-6)
    lopsided = model.score(given_matrices(A, 2 * np.triu(Sm), Sd))
    assert lopsided == pytest.approx(model.score(given_matrices(A, Sm, Sd)), abs=1e-6)


@pytest.mark.parametrize("settings", [{}, {"lambda_mirna": 1, "lambda_disease": 1}, STATED_OPTIMUM], ids=str)
def test_scores_that_are_zero_by_structure_are_exactly_zero(settings):
    A, Sm, Sd = np.zeros((14, 12)), np.eye(14), np.eye(12)
    A[:5, :4] = A[6:9, 5:8] = 1  # two groups with pairs
    A[0, 0] = 0
    Sm[4, 5] = Sm[5, 4] = Sd[3, 4] = Sd[4, 3] = (
        0.5  # an empty row and column, each similar to the first group
    )
    Sm[9:12, 9:12] = Sd[8:10, 8:10] = 1  # groups with no pair
    A[12, 10] = 1  # a lone pair, which scores zero unless 2 beta > 1; the last row and column are isolated
    model = DLRMC(**settings)
    expected = np.zeros(A.shape, bool)
    expected[:6, :5] = expected[6:9, 5:8] = True
    expected[12, 10] = model.beta > 0.5

    rng = np.random.default_rng(0)
    rows, columns = rng.permutation(14), rng.permutation(12)
    matrices = A[rows][:, columns], Sm[rows][:, rows], Sd[columns][:, columns]
    scores = model.score(given_matrices(*matrices))
    assert np.array_equal(scores != 0, expected[rows][:, columns])
    assert np.abs(plain_dlrmc(*matrices, **settings)[scores == 0]).max() < 1e-5


def test_a_similarity_with_no_weight_links_nothing():
    A, Sm, Sd = random_matrices(4, 12, 9, density=0.6)
    A[3] = 0
    train = given_matrices(A, Sm, Sd)
    assert DLRMC().score(train)[3].all()
    assert not DLRMC(lambda_mirna=0).score(train)[3].any()


@pytest.mark.parametrize("settings", [{}, STATED_OPTIMUM], ids=str)
def test_no_pairs_give_zeros(settings):
    train = given_matrices(*random_matrices(5, 8, 6))
    train = train.without(*np.nonzero(train.associations))
    assert not DLRMC(**settings).score(train).any()
    assert not train.warnings


def test_a_fit_that_reaches_the_cap_says_so():
    train = given_matrices(*random_matrices(6, 20, 14))
    assert np.isfinite(DLRMC(max_iterations=2).score(train)).all()
    assert train.warnings == ["did not converge"]


def test_a_large_beta_is_not_lost_to_rounding():
    demo = load_dataset("demo")
    rows, columns = np.nonzero(demo.associations)
    hidden, known = (rows[::5], columns[::5]), demo.associations > 0
    train = training(demo).without(*hidden)
    large, settled = (rank_shares(DLRMC(beta=beta).score(train), known, *hidden) for beta in (1e6, 1e3))
    assert large.mean(axis=1) == pytest.approx(settled.mean(axis=1), abs=1e-3)


def test_a_tiny_alpha_is_marked():
    train = given_matrices(*random_matrices(0, 24, 15))
    DLRMC(alpha=0.001, beta=1, max_iterations=2000).score(train)
    assert train.warnings == ["may be inexact at so small an alpha"]


def test_a_negative_similarity_is_refused():
    A, Sm, Sd = random_matrices(7, 6, 5)
    Sd[0, 1] = Sd[1, 0] = -0.3
    with pytest.raises(InputError, match=r"disease similarity with no negative values.*-0\.3"):
        DLRMC().score(given_matrices(A, Sm, Sd))


@pytest.mark.parametrize("largest", [3, 1e4, 1e9])
@pytest.mark.parametrize("shape", [(30, 6), (6, 30)])
def test_thresholding_resolves_small_values_beside_large_ones(largest, shape):
    U, _, Vt = np.linalg.svd(np.random.default_rng(8).normal(size=shape), full_matrices=False)
    Z, expected = U * [largest, 2.5, 1.1, 0.9, 0.2, 0] @ Vt, U * [largest - 1, 1.5, 0.1, 0, 0, 0] @ Vt
    assert threshold(Z, error=1e-3) == pytest.approx(expected, abs=1e-4, rel=0)


@pytest.fixture(scope="module")
def fifth_hidden(real_data):
    dataset = load_dataset("hmdd2")
    pairs = np.argwhere(dataset.associations)
    rows, columns = np.random.default_rng(0).permutation(pairs)[::5].T
    return training(dataset).without(rows, columns), (dataset.associations > 0, rows, columns)


@pytest.mark.parametrize("settings", [{}, STATED_OPTIMUM], ids=str)
def test_the_default_tolerance_gives_the_converged_ranks_on_hmdd2(fifth_hidden, settings):
    train, held_out = fifth_hidden
    shares = rank_shares(DLRMC(**settings).score(train), *held_out)
    converged = rank_shares(DLRMC(**settings, tolerance=1e-4).score(train), *held_out)
    assert not train.warnings
    assert np.abs(shares - converged)[0].mean() < 5e-4
    assert np.abs(shares - converged)[1].mean() < 1e-3
    assert np.abs((shares - converged).mean(axis=1)).max() < 2e-4


def test_the_fit_on_hmdd2_meets_the_conditions_for_a_minimum(fifth_hidden):
    train, _ = fifth_hidden
    A, Sm, Sd = train.associations, train.mirna_similarity, train.disease_similarity
    Ln, Lm = np.diag(Sm.sum(axis=1)) - Sm, np.diag(Sd.sum(axis=1)) - Sd
    X = DLRMC(tolerance=1e-6).score(train)
    # Minus the gradient of the smooth terms must be a subgradient of the nuclear norm.
    Y = -2 * (0.25 * X + 0.25 * A * (X - A) + 0.001 * Ln @ X + 0.01 * X @ Lm)
    assert np.linalg.norm(Y, 2) == pytest.approx(1, abs=1e-5)
    assert (Y * X).sum() == pytest.approx(np.linalg.norm(X, "nuc"), rel=1e-5)
