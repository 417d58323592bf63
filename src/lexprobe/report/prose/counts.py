"""What a count model counted, and how it weighted the counts."""

from collections.abc import Iterable

from lexprobe.report.wording import counted, listed
from lexprobe.study.contexts import Contexts
from lexprobe.study.models import MUTUAL_INFORMATION, CountSettings

REFERENCES = {
    "Baroni & Lenci, 2010": "Baroni, M., & Lenci, A. (2010). Distributional Memory: A general "
    "framework for corpus-based semantics. Computational Linguistics, 36, 673–721.",
    "Bullinaria & Levy, 2007": "Bullinaria, J. A., & Levy, J. P. (2007). Extracting semantic "
    "representations from word co-occurrence statistics: A computational study. Behavior Research "
    "Methods, 39, 510–526.",
    "Church & Hanks, 1990": "Church, K. W., & Hanks, P. (1990). Word association norms, mutual "
    "information, and lexicography. Computational Linguistics, 16, 22–29.",
    "Dumais, 1991": "Dumais, S. T. (1991). Improving the retrieval of information from external "
    "sources. Behavior Research Methods, Instruments, & Computers, 23, 229–236.",
    "Dunning, 1993": "Dunning, T. (1993). Accurate methods for the statistics of surprise and "
    "coincidence. Computational Linguistics, 19, 61–74.",
    "Landauer & Dumais, 1997": "Landauer, T. K., & Dumais, S. T. (1997). A solution to Plato's "
    "problem: The latent semantic analysis theory of acquisition, induction, and representation "
    "of knowledge. Psychological Review, 104, 211–240.",
    "Levy et al., 2015": "Levy, O., Goldberg, Y., & Dagan, I. (2015). Improving distributional "
    "similarity with lessons learned from word embeddings. Transactions of the Association for "
    "Computational Linguistics, 3, 211–225.",
    "Lin, 1998": "Lin, D. (1998). Automatic retrieval and clustering of similar words. Proceedings "
    "of COLING-ACL, 768–774.",
    "Padó & Lapata, 2007": "Padó, S., & Lapata, M. (2007). Dependency-based construction of "
    "semantic space models. Computational Linguistics, 33, 161–199.",
    "Spärck Jones, 1972": "Spärck Jones, K. (1972). A statistical interpretation of term "
    "specificity and its application in retrieval. Journal of Documentation, 28, 11–21.",
}
WINDOW_WEIGHTS = {
    "flat": "unweighted counts",
    "harmonic": "counts weighted by 1/distance",
    "linear": "counts weighted linearly by nearness",
}
_WEIGHTINGS = {
    "raw": "{counts}",
    "log": "log(1 + x) of {counts}",
    "pmi": "pointwise mutual information (Church & Hanks, 1990; unobserved pairs left at 0{also}) "
    "of {counts}",
    "ppmi": "positive pointwise mutual information (Bullinaria & Levy, 2007{also}) of {counts}",
    "lmi": "local mutual information (Baroni & Lenci, 2010; negative values set to 0{also}) "
    "of {counts}",
    "llr": "log-likelihood ratios (Dunning, 1993; negative associations set to 0) of {counts}",
    "tfidf": "tf-idf weights (Spärck Jones, 1972; one idf for each {term}) of {counts}",
    "logentropy": "log-entropy weights (Dumais, 1991; one entropy for each {term}) of {counts}",
}
_SIDES = {"both": "on each side", "left": "to the left", "right": "to the right"}


def describe_counts(model: CountSettings) -> str:
    """A noun phrase for the matrix before its reduction."""
    also = ""
    if model.weighting in MUTUAL_INFORMATION and model.smoothing != 1:
        also += f"; context frequencies raised to {model.smoothing:g}"
    if model.weighting in MUTUAL_INFORMATION and model.shift != 1:
        also += f"; shifted by −log {model.shift:g}"
    also += ", as in Levy et al., 2015" if also else ""
    term = "word" if model.context == "documents" else "context"
    return _WEIGHTINGS[model.weighting].format(
        counts=_counts(model.contexts()), also=also, term=term
    )


def describe_smoothings(variants: Iterable[object]) -> str:
    """A further sentence for a sweep of weightings, since each has its own default."""
    used = dict.fromkeys(
        f"{one.smoothing:g} for {one.weighting}"
        for one in variants
        if isinstance(one, CountSettings) and one.weighting in MUTUAL_INFORMATION
    )
    return f" Context frequencies were raised to {listed(used)}." if used else ""


def _counts(contexts: Contexts) -> str:
    if contexts.kind == "documents":
        return f"counts in each {contexts.document} of the corpus (Landauer & Dumais, 1997)"
    if contexts.kind == "filtered":
        return (
            "counts of dependency-filtered contexts (Padó & Lapata, 2007; a word's head and "
            f"dependents by {listed(contexts.relations)})"
        )
    if contexts.kind == "linked":
        often = counted(contexts.min_count, "time")
        return (
            f"counts of dependency-linked contexts seen at least {often} "
            f"(Lin, 1998; a word's head and dependents by {listed(contexts.relations)}, each "
            "labelled with its relation, direction and any preposition)"
        )
    size = counted(contexts.size, "word" if contexts.kind == "window" else "content word")
    coding = " (each coded by its word class)" if contexts.kind == "pos" else ""
    return (
        f"{WINDOW_WEIGHTS[contexts.weight]} in a window of {size}{coding} {_SIDES[contexts.side]}"
    )
