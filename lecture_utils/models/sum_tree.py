"""A tree of sums: change one of n weights, or draw by them, in log n steps.

The weights are the leaves of a binary tree, and every other entry is the sum of its two children.
One array holds it all: the root is entry 1, and the children of entry i are 2i and 2i + 1.
For the weights 3, 1, 0 and 2::

    entry 1:             6
    entries 2, 3:     4     2
    entries 4 to 7:  3 1   0 2

After an edit here, renew the checksums in choice.py and nonlinear.py, as a test will ask.
"""

import numba
import numpy as np

from lecture_utils.arguments import Floats


def empty(n: int) -> Floats:
    """Return a tree with room for ``n`` weights, all zero."""
    n_leaves = 2 ** (n - 1).bit_length()  # the next power of two
    return np.zeros(2 * n_leaves)


@numba.njit
def total(tree: Floats) -> float:
    """Return the sum of all weights."""
    return tree[1]


@numba.njit(error_model="numpy")
def share(tree: Floats, node: int) -> float:
    """Return a node's part of the total."""
    return tree[len(tree) // 2 + node] / total(tree)


@numba.njit
def set_weight(tree: Floats, node: int, weight: float) -> None:
    """Change a leaf. The sums above are added afresh: a difference would leave rounding errors."""
    place = len(tree) // 2 + node
    tree[place] = weight
    while place > 1:
        place //= 2
        tree[place] = tree[2 * place] + tree[2 * place + 1]


@numba.njit
def draw(tree: Floats, uniform: float) -> int:
    """Turn a uniform number from 0 to 1 into a node, drawn in proportion to its weight."""
    n_leaves = len(tree) // 2
    place, point = 1, uniform * total(tree)
    while place < n_leaves:
        left, right = 2 * place, 2 * place + 1
        if point < tree[left] or tree[right] == 0:  # rounding must not lead to an empty branch
            place = left
        else:
            point -= tree[left]
            place = right
    return place - n_leaves
