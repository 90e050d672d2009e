"""explain_growth. The full grid of worlds is the benchmark `verdicts`."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from scipy import integrate, optimize, stats

import lecture_utils as lu
from lecture_utils.analysis.ingredients.exposure import Exposure
from lecture_utils.analysis.ingredients.frailty import integrate_out
from lecture_utils.analysis.ingredients.model import Model
from tests.analysis.test_growth import messy_network, plain_loglik
from tests.worlds import World

ALL = World(aging="floor", fitness="gamma")


def found(growth):
    return [each.found for each in (growth.attachment, growth.aging, growth.fitness)]


def test_fitness_is_integrated_out_as_quadrature_does_it():
    components = np.array([[0, 0.2, 0.5], [-1, 1.0, 0.9]])
    parts = [stats.gamma(1 / s**2, scale=np.exp(m) * s**2) for _, m, s in components]

    def moment(n, x):
        def integrand(f):
            return (
                (parts[0].pdf(f) + parts[1].pdf(f) / np.e) / (1 + 1 / np.e) * f**n / np.exp(f * x)
            )

        return integrate.quad(integrand, 0, 60)[0]

    ours = integrate_out(components, np.array([3]), np.array([2.0]))
    mean = moment(4, 2) / moment(3, 2)
    expected = [np.log(moment(3, 2)), mean, moment(5, 2) / moment(3, 2) - mean**2]
    assert np.ravel(ours[:3]) == pytest.approx(expected, rel=1e-5)


def test_without_fitness_the_likelihood_is_that_of_chapter_6():
    net = World(n=50, m=4, offset=0.5).grow(0)[0]
    model = Model(Exposure.of(net))
    parameters = model.neutral()
    parameters[0] = 0.8
    ours = model.at(parameters, np.ones(len(model.data.won))).loglik + (0.8 / 3) ** 2 / 2
    # Ours has a level for each round, which adds L ln L for a round of L links.
    plain = plain_loglik(net, lambda k, age: (k + np.e) ** 0.8) + net.n_links * np.log(4)
    assert ours == pytest.approx(plain, abs=1e-3)


@pytest.mark.parametrize("rules", [dict(no_repeats=True, steps_a_date=3), dict(users=30)])
def test_the_gradient(rules):
    model = Model(Exposure.of(replace(ALL, n=50, m=5, **rules).grow(0)[0]))
    rng, n = np.random.default_rng(0), model.n_shared + 6
    x = np.append(rng.normal(0.3, 0.3, n), rng.uniform(0, 2, len(model.data.won)))
    point = model.at(x[:n], np.exp(x[n:]))
    numerical = optimize.approx_fprime(x, lambda x: model.at(x[:n], np.exp(x[n:])).loglik, 1e-6)
    assert np.append(point.gradient, point.by_log_guess) == pytest.approx(numerical, abs=5e-3)


@pytest.mark.parametrize(
    "world",
    [
        World(exponent=0),
        World(exponent=0.75, offset=1),
        World(offset=1, aging="floor"),
        World(offset=1, aging="floor", steps_a_date=10),
        World(aging="cliff", offset=1),
        World(no_repeats=True, m=20),
        World(users=100),
        replace(ALL, exponent=0, fitness="Pareto"),
        replace(ALL, exponent=0, fitness="exponential", no_repeats=True, steps_a_date=10),
        ALL,
    ],
    ids=str,
)
@pytest.mark.rates
def test_verdicts_in_known_worlds(world):
    """One run in five may err, since each test has a small chance of a false alarm."""
    truth = [world.exponent > 0, world.aging is not None, world.fitness is not None]
    runs = [lu.explain_growth(world.grow(seed)[0]) for seed in range(5)]
    assert sum(found(growth) == truth for growth in runs) >= 4
    intervals = [growth.exponent_interval for growth in runs]
    assert sum(low <= world.exponent <= high for low, high in intervals) >= 3


def test_each_nodes_interval_holds_its_fitness_and_none_is_zero():
    net, fitness = replace(ALL, n=1000).grow(1)
    growth = lu.explain_growth(net)
    covered = (growth.node_fitness_low < fitness) & (fitness < growth.node_fitness_high)
    assert 0.9 < covered.mean() < 0.99 and growth.node_fitness_low.min() > 0
    assert growth.fitness.interval[0] < 0.5 < growth.fitness.interval[1]
    ours, counting = (np.corrcoef(x, fitness)[0, 1] for x in (growth.node_fitness, net.in_degree()))
    assert ours > counting + 0.1


def test_thin_data_cannot_tell_and_rich_data_can():
    thin, rich = (lu.explain_growth(World(n=n, m=m).grow(0)[0]) for n, m in [(60, 2), (600, 20)])
    assert "these data cannot tell" in repr(thin) and thin.fitness.verdict == "cannot tell"
    assert (rich.aging.verdict, rich.fitness.verdict) == ("absent", "absent")


def test_nodes_that_are_in_the_data_only_by_being_chosen_fake_nothing():
    net = World(offset=1, aging="power", n=1500, m=3).grow(0)[0]
    links = net.to_pandas().assign(source=lambda rows: rows["source"] + 10**6)
    births = {node: net.birth[node] for node in set(net.target)}
    growth = lu.explain_growth(lu.GrowingNetwork.from_pandas(links, bipartite=True, births=births))
    assert (
        growth.aging.found
        and not growth.fitness.found
        and "only if they got 1 link" in repr(growth)
    )


@pytest.mark.parametrize("seed", range(3))
def test_fitness_averages_one_although_many_links_came_early(seed):
    growth = lu.explain_growth(replace(ALL, steps_a_date=25).grow(seed)[0])
    assert growth.node_fitness.mean() == pytest.approx(1)


def test_the_spread_is_that_of_the_nodes_that_got_into_the_data():
    """Of a very skewed population, only the nodes with two early links are seen."""
    rng = np.random.default_rng(0)
    fitness = rng.gamma(1 / 4**2, 4**2, 200_000)
    early = rng.poisson(fitness)
    seen = early >= 2
    model = Model(Exposure.of(ALL.grow(0)[0]))
    model.data = model.data._replace(early=early[seen], early_exposure=np.ones(seen.sum()))
    parameters = model.neutral()
    parameters[model.spread_place] = 4
    truth = stats.variation(fitness[seen])
    assert truth < 2
    assert model.fitness_spread(parameters) == pytest.approx(truth, rel=0.02)


def test_neither_names_nor_rows_nor_the_unit_matter():
    net = replace(ALL, steps_a_date=3, no_repeats=True).grow(0)[0]
    number, rows = (np.random.default_rng(0).permutation(n) for n in (net.n_nodes, net.n_links))
    links = number[net.source[rows]], number[net.target[rows]], net.time[rows] / 10 + 1990
    one = lu.explain_growth(net)
    other = lu.explain_growth(lu.GrowingNetwork(*links, net.birth[np.argsort(number)] / 10 + 1990))
    assert other.exponent == pytest.approx(one.exponent, abs=0.01)
    assert other.node_fitness[number] == pytest.approx(one.node_fitness, rel=0.02)


@settings(max_examples=25)
@given(st.integers(0, 999), st.integers(1, 40), st.integers(80, 200))
def test_any_history_gets_a_verdict(seed, n_nodes, n_links):
    net = messy_network(seed, n_nodes, n_links)
    assume(np.sum(net.birth[net.target] < net.time) >= 50)
    growth = lu.explain_growth(net)
    assert "nan" not in repr(growth) and np.all(growth.node_fitness > 0)
    assert growth.exponent_interval[0] <= growth.exponent <= growth.exponent_interval[1]


def test_fitness_is_not_called_absent_where_the_unfit_were_filtered_out():
    rng = np.random.default_rng(0)
    net = lu.discoverer_model(np.zeros(3000), rng.gamma(1.5, size=1500), 10, offset=50, seed=rng)
    links = net.to_pandas()
    kept = links[links.groupby("target")["time"].transform("size") >= 5]
    growth = lu.explain_growth(lu.GrowingNetwork.from_pandas(kept, bipartite=True))
    assert growth.fitness.verdict != "absent" and "only if they got" in str(growth)
