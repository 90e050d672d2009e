from functools import partial

import networkx as nx
import numpy as np

import lecture_utils as lu
from tests.benchmarks.measure import race, scaling, seconds, warm_seconds


def mixed(links):
    activity = np.random.default_rng(1).lognormal(0, 1, links // 5)
    lu.social_model(links // 5, 5, 0.3, 0, 0.5, activity, 0.05, seed=1)


def ring(links):
    lu.hidden_space_model(np.random.default_rng(1).random(links // 5), 20 / links, 3, seed=1)


def rows():
    ours = warm_seconds(partial(lu.social_model, 20_000, 5, 0.5, attachment=1, seed=1))
    peer = seconds(partial(nx.powerlaw_cluster_graph, 20_000, 5, 0.5, seed=1))
    yield race("Attachment and triangle closing, 100,000 links", ours, "networkx", peer, 2)
    growers = {
        "Four mechanisms": mixed,
        "Hidden space": ring,
        "Three kinds of user": lambda links: lu.inviter_model(links // 6, seed=1),
    }
    for name, grow in growers.items():
        usual, tenfold = (warm_seconds(partial(grow, links)) for links in (10**5, 10**6))
        yield scaling(f"{name}, 1,000,000 links against 100,000", usual, tenfold)
