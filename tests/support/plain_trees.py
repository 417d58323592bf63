"""The conversion of one tree to Universal Dependencies, in plain Python."""

from collections.abc import Sequence

from lexprobe.corpus.trees.dependencies import UD_NAMES
from lexprobe.corpus.trees.tree_rules import NO_HEAD

_NOMINALS = frozenset({"NOUN", "PROPN", "PRON", "NUM", "DET", "SYM"})
_OBJECTS = ("pobj", "pcomp")
_PREDICATES = ("attr", "acomp")


def as_universal(
    heads: list[int], relations: list[str], tags: Sequence[str]
) -> tuple[list[int], list[str]]:
    """The tree as UD would have it. One that has only UD's names is returned as it is."""
    if UD_NAMES.keys().isdisjoint(relations):
        return heads, relations
    tree = _Tree(heads, relations, tags)
    tree.lower_prepositions()
    if "AUX" in tags or "expl" in relations:
        tree.lower_copulas()
    tree.settle()
    if "conj" in relations:
        tree.join_conjuncts()
    return tree.heads, [UD_NAMES.get(name, name) for name in tree.relations]


class _Tree:
    """A function word is lowered by naming its heir, who takes its place and its dependents."""

    def __init__(self, heads: list[int], relations: list[str], tags: Sequence[str]) -> None:
        self.heads, self.relations, self._tags = list(heads), list(relations), tags
        self._heirs: dict[int, int] = {}
        self._oblique: list[int] = []

    def lower_prepositions(self) -> None:
        relations, tags = self.relations, self._tags
        objects = [word for word, name in enumerate(relations) if name in (*_OBJECTS, "prep")]
        has_object = {self.heads[word] for word in objects if relations[word] in _OBJECTS}
        filled, clauses = set(), set()
        for word in objects:
            name, head = relations[word], self._head(word)
            if head == NO_HEAD or word in self._heirs or (head in filled and tags[head] != "ADP"):
                continue
            # In `out of town` the first preposition's object is the second.
            if name == "prep" and (relations[head] != "prep" or head in has_object):
                continue
            if name == "pcomp" and tags[word] in ("VERB", "AUX"):
                clauses.add(word)
            self._lower(head, word, "mark" if word in clauses else "case")
            filled.add(word)
        for word in objects:
            head = self._head(word)
            if relations[word] == "prep" and head != NO_HEAD:
                names = ("acl", "advcl") if word in clauses else ("nmod", "obl")
                relations[word] = names[tags[head] not in _NOMINALS]
            elif relations[word] == "dative":
                relations[word] = "obl"
            if relations[word] == "obl" and word in filled:
                self._oblique.append(word)

    def lower_copulas(self) -> None:
        """A copula is an auxiliary with a predicate, or else with a phrase such as `in town`."""
        relations, tags = self.relations, self._tags
        roles = [(self._head(word), name) for word, name in enumerate(relations)]
        existential = {head for head, name in roles if name == "expl"}
        taken = {head for head, name in roles if name in ("ccomp", "xcomp", "dobj")}
        predicates = [word for word, name in enumerate(relations) if name in _PREDICATES]
        places = [w for w in self._oblique if roles[w][0] < w and roles[w][0] not in taken]
        for word in (*predicates, *places):
            verb = roles[word][0]
            if verb in existential:
                relations[word] = "nsubj" if relations[word] == "attr" else relations[word]
            elif verb != NO_HEAD and tags[verb] == "AUX" and not {verb, word} & self._heirs.keys():
                self._lower(verb, word, "cop")

    def settle(self) -> None:
        if self._heirs:
            heirs = self._heirs
            self.heads = [self._head(w) if h in heirs else h for w, h in enumerate(self.heads)]
        relations = self.relations
        for word, name in enumerate(relations):
            if name == "aux" and self._tags[word] == "PART":  # the infinitive's `to`
                relations[word] = "mark"

    def join_conjuncts(self) -> None:
        """Conjuncts hang on the first of them, and `and` on the one that follows it."""
        heads, relations = self.heads, self.relations
        waiting: dict[int, int] = {}
        for word, name in enumerate(relations):
            head = heads[word]
            if name == "cc" and NO_HEAD < head < word:
                waiting[head] = word
            elif name == "conj" and head != NO_HEAD:
                if head in waiting:
                    heads[waiting.pop(head)] = word
                if relations[head] == "conj" and heads[head] != NO_HEAD:
                    heads[word] = heads[head]

    def _head(self, word: int) -> int:
        head = self.heads[word]
        while head in self._heirs:
            head = self._heirs[head]
        return head

    def _lower(self, word: int, heir: int, relation: str) -> None:
        self.heads[heir], self.relations[heir] = self.heads[word], self.relations[word]
        self.heads[word], self.relations[word] = heir, relation
        self._heirs[word] = heir
