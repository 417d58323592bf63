"""One shape for dependency trees: Universal Dependencies' names, and content words as heads."""

from typing import NamedTuple

import numpy as np

from lexprobe.corpus.trees import tree_rules
from lexprobe.corpus.trees.tree_rules import NO_HEAD, RULED
from lexprobe.runtime.arrays import Ints

# ClearNLP's labels, which spaCy's English pipelines write, Stanford's, and those of UD version 1.
UD_NAMES = {
    "ROOT": "root",
    "acomp": "xcomp",
    "agent": "obl:agent",
    "attr": "xcomp",
    "auxpass": "aux:pass",
    "csubjpass": "csubj:pass",
    "dative": "iobj",
    "dobj": "obj",
    "infmod": "acl",
    "intj": "discourse",
    "meta": "dep",
    "mwe": "fixed",
    "name": "flat",
    "neg": "advmod",
    "nn": "compound",
    "npadvmod": "obl:npmod",
    "nsubjpass": "nsubj:pass",
    "num": "nummod",
    "number": "compound",
    "oprd": "xcomp",
    "partmod": "acl",
    "pcomp": "obl",
    "pobj": "obl",
    "poss": "nmod:poss",
    "possessive": "case",
    "preconj": "cc:preconj",
    "predet": "det:predet",
    "prep": "obl",
    "prt": "compound:prt",
    "quantmod": "advmod",
    "rcmod": "acl:relcl",
    "relcl": "acl:relcl",
    "tmod": "obl:tmod",
    "vmod": "acl",
}


class Trees(NamedTuple):
    """The words of many trees in a row. `heads` are places in that row, or `NO_HEAD`.

    `tags` index `TAGS`, and `relations` index `names`, in which a name may stand twice.
    """

    heads: Ints
    tags: Ints
    relations: Ints
    names: list[str]


def as_universal(trees: Trees, bounds: Ints, copies: Ints) -> Trees:
    """The trees between `bounds` as UD would have them, with so many `copies` of each word.

    A tree that has only UD's names keeps its shape. Dependents hang on their head's last copy. If
    it has none, as `$` in `costs $ 5`, they hang on the nearest ancestor that has as `dep`, or
    become roots.
    """
    numbers = {name: at for at, name in enumerate(dict.fromkeys([*RULED, *trees.names]))}
    relations = np.array([numbers[name] for name in trees.names], np.int64)[trees.relations]
    heads, is_foreign = trees.heads.copy(), np.array([name in UD_NAMES for name in numbers])
    notes = np.zeros((len(heads), tree_rules.N_NOTES), np.int64)
    tree_rules.convert(bounds, heads, relations, trees.tags, is_foreign, notes)
    tree_rules.pass_over_dropped(heads, relations, copies > 0)
    kept, last_copies = np.repeat(np.arange(len(heads)), copies), np.cumsum(copies) - 1
    return Trees(
        np.append(last_copies, NO_HEAD)[heads[kept]],
        trees.tags[kept],
        relations[kept],
        [UD_NAMES.get(name, name) for name in numbers],
    )
