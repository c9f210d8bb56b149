import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mdabench.analysis.statistics import Bootstrap


@pytest.fixture(scope="module")
def pairs():
    """About 1200 pairs with long-tailed degrees."""
    chance = 35 * np.outer(np.arange(3, 153) ** -0.8, np.arange(3, 103) ** -0.8)
    return np.nonzero(np.random.default_rng(0).random(chance.shape) < chance)


def alarm_rate(pairs, *, mirna=0.0, disease=0.0, gain=0.0, trials=1000):
    """How often p < 0.05, when two methods differ on each pair by noise, by miRNA and by disease."""
    rng, bootstrap, (rows, columns) = np.random.default_rng(1), Bootstrap(*pairs), pairs
    alarms = 0
    for _ in range(trials):
        effects = mirna * rng.normal(size=150)[rows] + disease * rng.normal(size=100)[columns]
        found = bootstrap.test(bootstrap.resample(gain + effects + rng.normal(size=len(rows))))
        assert (found.p < 0.05) == (found.low > 0 or found.high < 0)
        alarms += found.p < 0.05
    return alarms / trials


@pytest.mark.parametrize(("mirna", "disease"), [(0, 0), (0.5, 0), (0, 0.5), (0.5, 0.5)])
def test_equal_methods_raise_a_false_alarm_about_one_time_in_twenty(pairs, mirna, disease):
    assert 0.03 <= alarm_rate(pairs, mirna=mirna, disease=disease) <= 0.07


def alarm_rate_over_seeds(pairs, seeds, lasting, luck, *, knows_seeds=True):
    """Equal methods differ by fresh noise, by effects that last over the seeds, and by a whole run's luck."""
    rng, (rows, columns), alarms = np.random.default_rng(1), pairs, []
    bootstrap = Bootstrap(*np.tile(pairs, seeds), np.repeat(range(seeds), len(rows)) if knows_seeds else None)
    for _ in range(800):
        by_name = (rng.normal(size=150)[rows] + rng.normal(size=100)[columns]) / 2
        values = lasting * (by_name + rng.normal(size=len(rows))) + rng.normal(size=(seeds, len(rows)))
        values += luck * rng.normal(size=(seeds, 1))
        alarms.append(bootstrap.test(bootstrap.resample(values.ravel())).is_clear)
    return np.mean(alarms)


@pytest.mark.parametrize("seeds", [3, 5])
@pytest.mark.parametrize(("lasting", "luck"), [(0, 0), (1, 0), (0, 0.3), (1, 0.15)])
def test_the_test_over_seeds_raises_about_as_many_false_alarms(pairs, seeds, lasting, luck):
    assert 0.02 <= alarm_rate_over_seeds(pairs, seeds, lasting, luck) <= 0.07


def test_the_manuals_worst_case_of_luck_that_few_seeds_can_miss(pairs):
    assert alarm_rate_over_seeds(pairs, 3, 0, 0.06) == pytest.approx(0.11, abs=0.015)
    assert alarm_rate_over_seeds(pairs, 5, 0, 0.06) == pytest.approx(0.08, abs=0.015)
    assert alarm_rate_over_seeds(pairs, 3, 0, 0.06, knows_seeds=False) > 0.35


def test_a_real_gain_is_found(pairs):
    # A test that knew the variance would find a gain of 3.5 standard errors 94% of the time.
    assert alarm_rate(pairs, gain=3.5 / np.sqrt(len(pairs[0])), trials=300) > 0.85


def test_repeating_the_same_pairs_narrows_nothing(pairs):
    values = np.random.default_rng(2).random(len(pairs[0]))
    once, repeated = Bootstrap(*pairs), Bootstrap(*np.tile(pairs, 10))
    expected = vars(once.test(once.resample(values)))
    assert vars(repeated.test(repeated.resample(np.tile(values, 10)))) == pytest.approx(expected)


def test_the_order_of_pairs_does_not_matter(pairs):
    rng = np.random.default_rng(3)
    values, order = rng.random(len(pairs[0])), rng.permutation(len(pairs[0]))
    plain, shuffled = Bootstrap(*pairs), Bootstrap(pairs[0][order], pairs[1][order])
    assert shuffled.test(shuffled.resample(values[order])) == plain.test(plain.resample(values))


def test_one_disease_gives_no_interval():
    bootstrap = Bootstrap(["a", "b", "c"], ["x", "x", "x"])
    found = bootstrap.test(bootstrap.resample(np.array([0.1, 0.2, 0.6])))
    assert found.value == pytest.approx(0.3)
    assert np.isnan([found.low, found.high, found.p]).all()


def test_a_handful_of_pairs_gets_no_interval():
    bootstrap = Bootstrap(range(19), range(19))
    assert np.isnan(bootstrap.test(bootstrap.resample(np.linspace(0, 1, 19))).low)


def test_three_diseases_that_agree_prove_nothing():
    bootstrap = Bootstrap(range(30), [0, 1, 2] * 10)
    found = bootstrap.test(bootstrap.resample(np.full(30, 0.25)))
    assert np.isnan([found.low, found.high, found.p]).all()


@given(gain=st.floats(-0.3, 0.3), comparisons=st.integers(1, 80), diseases=st.integers(2, 30))
def test_an_interval_leaves_out_zero_exactly_when_the_gain_is_clear(gain, comparisons, diseases):
    rng = np.random.default_rng(4)
    bootstrap = Bootstrap(rng.integers(50, size=300), rng.integers(diseases, size=300))
    sample = bootstrap.resample(gain + 0.5 * rng.normal(size=300))
    found = bootstrap.test(sample, comparisons)
    assert found.is_clear == (found.low > 0 or found.high < 0)
    if not np.isnan(found.p):
        assert found.p == pytest.approx(min(1, comparisons * bootstrap.test(sample).p))
