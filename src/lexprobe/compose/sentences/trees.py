"""Binary trees from dependency parses, and many trees as flat arrays."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lexprobe.runtime.arrays import Ints
from lexprobe.spaces.words.lookup import UNKNOWN


@dataclass(frozen=True)
class Tree:
    """Node i is the word `words[i]`, and node `len(words) + j` joins the two `children[j]`.

    Children come before their parent, so the root is last. `heights[j]` is 1 above two words.
    """

    words: Ints
    children: Ints
    heights: Ints


def binary_tree(words: Sequence[int], heads: Sequence[int]) -> Tree:
    """Join each head with its dependents, nearest first, and of two as near the right one first.

    Word i depends on word `heads[i]`. A root points at itself or outside the sentence. Several
    roots are joined from left to right. An `UNKNOWN` word leaves the tree, and its dependents stay.
    Arcs may cross: a node then covers words that are not adjacent.
    """
    known = [word for word in words if word != UNKNOWN]
    children: list[tuple[int, int]] = []
    heights = [0] * len(known)

    def join(left: int, right: int) -> int:
        if UNKNOWN in (left, right):
            return max(left, right)
        children.append((left, right))
        heights.append(max(heights[left], heights[right]) + 1)
        return len(heights) - 1

    leaves = iter(range(len(known)))
    nodes = [UNKNOWN if word == UNKNOWN else next(leaves) for word in words]
    roots, dependents = _dependents(heads)
    top = UNKNOWN
    for root in roots:
        for head in _bottom_up(root, dependents):
            for word in sorted(dependents[head], key=lambda at: (abs(at - head), -at)):
                left, right = sorted((word, head))
                nodes[head] = join(nodes[left], nodes[right])
        top = join(top, nodes[root])
    return Tree(
        np.array(known, np.int64),
        np.array(children, np.int64).reshape(-1, 2),
        np.array(heights[len(known) :], np.int64),
    )


def _dependents(heads: Sequence[int]) -> tuple[list[int], list[list[int]]]:
    """The roots, and each word's dependents. One word of a circle of heads becomes a root."""
    roots: list[int] = []
    dependents: list[list[int]] = [[] for _ in heads]
    reached_from = [-1] * len(heads)
    for start in range(len(heads)):
        word = start
        while reached_from[word] < 0:
            reached_from[word], head = start, heads[word]
            if not 0 <= head < len(heads) or reached_from[head] == start:
                roots.append(word)
                break
            dependents[head].append(word)
            word = head
    return sorted(roots), dependents


def _bottom_up(root: int, dependents: list[list[int]]) -> list[int]:
    """Each word after its dependents, left to right. No recursion: a parse may be very deep."""
    order, waiting = [], [root]
    while waiting:
        order.append(waiting.pop())
        waiting += sorted(dependents[order[-1]])
    return order[::-1]


@dataclass(frozen=True)
class Forest:
    """The words of all trees, and then their inner nodes by height, so that a level is a slice.

    Inner node j is node `len(words) + j`. `levels` are slices of inner nodes, lowest first.
    `nodes[i]` are the nodes of tree i, in that tree's own order.
    """

    words: Ints
    children: Ints
    levels: list[slice]
    nodes: list[Ints]

    @classmethod
    def of(cls, trees: Sequence[Tree]) -> Forest:
        words = np.concatenate([tree.words for tree in trees])
        heights = np.concatenate([tree.heights for tree in trees])
        order = np.argsort(heights, kind="stable")
        places = len(words) + np.argsort(order)
        nodes, word, inner = [], 0, 0
        for tree in trees:
            leaves = np.arange(word, word := word + len(tree.words))
            nodes.append(np.append(leaves, places[inner : (inner := inner + len(tree.heights))]))
        children = np.concatenate([at[t.children] for at, t in zip(nodes, trees, strict=True)])
        ends = np.cumsum(np.bincount(heights)).tolist()
        return cls(
            words, children[order], list(map(slice, ends[:-1], ends[1:], strict=True)), nodes
        )
