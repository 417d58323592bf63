import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexprobe.compose.sentences.trees import Forest, binary_tree
from lexprobe.spaces.words.lookup import UNKNOWN


def brackets(sentence, heads):
    words = sentence.split()
    tree = binary_tree([UNKNOWN if word == "?" else at for at, word in enumerate(words)], heads)
    nodes = [words[at] for at in tree.words]
    for left, right in tree.children:
        nodes.append(f"({nodes[left]} {nodes[right]})")
    return nodes[-1] if nodes else ""


@pytest.mark.parametrize(
    ("sentence", "heads", "expected"),
    [
        ("the red moon", [2, 2, -1], "(the (red moon))"),
        ("dogs chase cats", [1, 1, 1], "(dogs (chase cats))"),
        ("dogs chase big cats", [1, -1, 3, 1], "((dogs chase) (big cats))"),
        ("hearings start on taxes", [1, -1, 3, 0], "((hearings (on taxes)) start)"),
        ("yes dogs bark no", [-1, 2, -1, -1], "((yes (dogs bark)) no)"),
        ("the red ? rises", [2, 2, 3, -1], "((the red) rises)"),
        ("? ?", [1, -1], ""),
        ("moon", [-1], "moon"),
        ("a b c", [1, 2, 0], "((a b) c)"),
    ],
)
def test_a_head_joins_its_nearest_dependents_first(sentence, heads, expected):
    assert brackets(sentence, heads) == expected


@given(st.lists(st.tuples(st.booleans(), st.integers(-1, 12)), max_size=12))
def test_any_heads_give_one_tree_with_each_known_word_once(parse):
    words = [at if known else UNKNOWN for at, (known, _) in enumerate(parse)]
    tree = binary_tree(words, [head for _, head in parse])
    assert tree.words.tolist() == [word for word in words if word != UNKNOWN]
    assert sorted(tree.children.ravel()) == list(range(2 * len(tree.words) - 2))
    assert (len(tree.words) + np.arange(len(tree.children)) > tree.children.T).all()


def test_a_parse_deeper_than_the_stack():
    assert binary_tree(range(5000), range(1, 5001)).heights[-1] == 4999


def test_a_forest_keeps_its_trees_and_puts_children_on_lower_levels():
    rng = np.random.default_rng(0)
    trees = [binary_tree(rng.integers(9, size=n), rng.integers(n, size=n)) for n in (5, 1, 9, 2)]
    forest = Forest.of(trees)
    n_words = len(forest.words)
    for tree, nodes in zip(trees, forest.nodes, strict=True):
        leaves, inner = np.split(nodes, [len(tree.words)])
        assert (forest.words[leaves] == tree.words).all()
        assert (forest.children[inner - n_words] == nodes[tree.children]).all()
    assert forest.levels[-1].stop == len(forest.children)
    assert all(forest.children[level].max() < n_words + level.start for level in forest.levels)
