"""Kernels that reshape dependency trees in place. `heads[i]` is a place in `heads`, or `NO_HEAD`.

A function word is lowered by naming its heir, who takes its place and its dependents.
"""

from lexprobe.corpus.annotation import TAGS
from lexprobe.kernels.jit import lean_kernel
from lexprobe.runtime.arrays import Bools, Ints

NO_HEAD = -1

# The relations that the rules read or write. They are numbered so, and any others after them.
RULED = (
    *("pobj", "pcomp", "prep", "dative", "attr", "acomp", "expl", "ccomp", "xcomp", "dobj"),
    *("mark", "case", "acl", "advcl", "nmod", "obl", "nsubj", "cop", "aux", "cc", "conj"),
    *("root", "dep"),
)
POBJ, PCOMP, PREP, DATIVE, ATTR, ACOMP, EXPL, CCOMP, XCOMP, DOBJ = range(10)
MARK, CASE, ACL, ADVCL, NMOD, OBL, NSUBJ, COP, AUXILIARY, CC, CONJ, ROOT, DEP = range(10, 23)

ADP, AUX, PART, VERB = map(TAGS.index, ("ADP", "AUX", "PART", "VERB"))
_NOMINALS = sum(1 << TAGS.index(tag) for tag in ("NOUN", "PROPN", "PRON", "NUM", "DET", "SYM"))

# The columns of a word's notes, which start as zeros. HEIR and WAITING hold a place plus one.
N_NOTES = 11
HEIR, WAITING, GOVERNOR, IN_PHRASE, HAS_OBJECT, FILLED = range(6)
CLAUSE, OBLIQUE, PREDICATE, EXISTENTIAL, TAKEN = range(6, N_NOTES)


@lean_kernel
def convert(
    bounds: Ints, heads: Ints, relations: Ints, tags: Ints, is_foreign: Bools, notes: Ints
) -> None:
    """Reshape each tree that has a relation which `is_foreign` to UD."""
    for tree in range(len(bounds) - 1):
        first, stop, foreign = bounds[tree], bounds[tree + 1], False
        for word in range(first, stop):
            foreign |= is_foreign[relations[word]]
        if foreign:
            _lower_prepositions(first, stop, heads, relations, tags, notes)
            _lower_copulas(first, stop, heads, relations, tags, notes)
            for word in range(first, stop):
                heads[word] = _head(word, heads, notes)
                if relations[word] == AUXILIARY and tags[word] == PART:  # the infinitive's `to`
                    relations[word] = MARK
            _join_conjuncts(first, stop, heads, relations, notes)


@lean_kernel
def find_circle(heads: Ints, reached_from: Ints) -> int:
    """A word that is its own ancestor, or `NO_HEAD`. `reached_from` starts as zeros."""
    for start in range(len(heads)):
        word = heads[start]
        while word != NO_HEAD and not reached_from[word]:
            reached_from[word] = start + 1
            word = heads[word]
        if word != NO_HEAD and reached_from[word] == start + 1:
            return int(word)
    return NO_HEAD


@lean_kernel
def pass_over_dropped(heads: Ints, relations: Ints, is_kept: Bools) -> None:
    for word in range(len(heads)):
        while is_kept[word] and heads[word] != NO_HEAD and not is_kept[heads[word]]:
            heads[word] = heads[heads[word]]
            relations[word] = ROOT if heads[word] == NO_HEAD else DEP


@lean_kernel
def _lower_prepositions(
    first: int, stop: int, heads: Ints, relations: Ints, tags: Ints, notes: Ints
) -> None:
    for word in range(first, stop):
        notes[word, IN_PHRASE] = relations[word] <= PREP
        if relations[word] <= PCOMP and heads[word] != NO_HEAD:
            notes[heads[word], HAS_OBJECT] = 1
    for word in range(first, stop):
        name, head = relations[word], _head(word, heads, notes)
        if not notes[word, IN_PHRASE] or head == NO_HEAD or notes[word, HEIR]:
            continue
        if notes[head, FILLED] and tags[head] != ADP:
            continue
        # In `out of town` the first preposition's object is the second.
        if name == PREP and (relations[head] != PREP or notes[head, HAS_OBJECT]):
            continue
        notes[word, CLAUSE] = name == PCOMP and tags[word] in (VERB, AUX)
        _lower(head, word, MARK if notes[word, CLAUSE] else CASE, heads, relations, notes)
        notes[word, FILLED] = 1
    for word in range(first, stop):
        if notes[word, IN_PHRASE]:
            head = _head(word, heads, notes)
            if relations[word] == PREP and head != NO_HEAD:
                if _NOMINALS >> tags[head] & 1:
                    relations[word] = ACL if notes[word, CLAUSE] else NMOD
                else:
                    relations[word] = ADVCL if notes[word, CLAUSE] else OBL
            elif relations[word] == DATIVE:
                relations[word] = OBL
            notes[word, OBLIQUE] = notes[word, FILLED] * (relations[word] == OBL)


@lean_kernel
def _lower_copulas(
    first: int, stop: int, heads: Ints, relations: Ints, tags: Ints, notes: Ints
) -> None:
    """A copula is an auxiliary with a predicate, or else with a phrase such as `in town`."""
    for word in range(first, stop):
        verb = notes[word, GOVERNOR] = _head(word, heads, notes)
        if verb != NO_HEAD:
            notes[word, PREDICATE] = ATTR <= relations[word] <= ACOMP
            notes[verb, EXISTENTIAL] |= relations[word] == EXPL
            notes[verb, TAKEN] |= CCOMP <= relations[word] <= DOBJ
    for role in (PREDICATE, OBLIQUE):
        for word in range(first, stop):
            verb = notes[word, GOVERNOR]
            if not notes[word, role] or verb == NO_HEAD:
                continue
            if role == OBLIQUE and (verb > word or notes[verb, TAKEN]):
                continue
            if notes[verb, EXISTENTIAL]:
                relations[word] = NSUBJ if relations[word] == ATTR else relations[word]
            elif tags[verb] == AUX and not (notes[verb, HEIR] or notes[word, HEIR]):
                _lower(verb, word, COP, heads, relations, notes)


@lean_kernel
def _join_conjuncts(first: int, stop: int, heads: Ints, relations: Ints, notes: Ints) -> None:
    """Conjuncts hang on the first of them, and `and` on the one that follows it."""
    for word in range(first, stop):
        head = heads[word]
        if relations[word] == CC and NO_HEAD < head < word:
            notes[head, WAITING] = word + 1
        elif relations[word] == CONJ and head != NO_HEAD:
            if notes[head, WAITING]:
                heads[notes[head, WAITING] - 1] = word
                notes[head, WAITING] = 0
            if relations[head] == CONJ and heads[head] != NO_HEAD:
                heads[word] = heads[head]


@lean_kernel
def _head(word: int, heads: Ints, notes: Ints) -> int:
    head = heads[word]
    while head != NO_HEAD and notes[head, HEIR]:
        head = notes[head, HEIR] - 1
    return int(head)


@lean_kernel
def _lower(word: int, heir: int, relation: int, heads: Ints, relations: Ints, notes: Ints) -> None:
    heads[heir], relations[heir] = heads[word], relations[word]
    heads[word], relations[word] = heir, relation
    notes[word, HEIR] = heir + 1
