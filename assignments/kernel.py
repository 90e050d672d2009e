r"""Will one airport take it all?

On a planet of 40,000 airports, each new airport opened one route, to an older one. The regulator
fears that a single hub will end up with nearly all routes.

Growth began with two linked airports. A newcomer chose airport $i$ with a chance in proportion to
$k_i^\nu$. Here $k_i$ is the whole degree, which counts the airport's own first route.
**The exponent $\nu$ is hidden.**

Chapter 4 shows how to measure a kernel, and chapter 14 what follows from its exponent.
"""

import numpy as np

import lecture_utils as lu
from course_tools.assigning.tasks import Number, World, Written, name_nodes, network_tables

AIRPORTS = 40_000
START = """
net = lu.read_links("kernel_links.csv", births="kernel_nodes.csv")
net
"""
QUESTIONS = [
    Number("nu", r"What is $\nu$? You may be off by 0.05.", atol=0.05, points=5),
    Number(
        "next",
        "What is the chance that the next route goes to the largest airport (to one given airport, "
        "if several tie)? You may be off by 25%.",
        rtol=0.25,
        points=3,
        needs="nu",
    ),
    Written(
        "fate",
        "Advise the regulator. Derive from the rate equation how the largest degree grows with "
        r"time for your $\nu$. Could the error of your estimate change the advice?",
        points=2,
    ),
]


def grow(rng: np.random.Generator) -> World:
    exponent = rng.uniform(0.1, 1.3)
    net = lu.nonlinear_attachment(AIRPORTS, exponent, seed=rng)
    weight = net.degree() ** exponent
    tables = network_tables(net, name_nodes("A", AIRPORTS, rng), rng)
    return World(tables, {"nu": exponent, "next": weight.max() / weight.sum()})
