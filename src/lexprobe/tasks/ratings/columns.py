"""The result tables and their columns. docs/analysis.md says what each one means.

`low` and `high` bound a bootstrap interval. An undefined number is an empty cell. A table with
nothing to say, such as `claims` without Binder's ratings, still has its header.
"""

SPACE = ("ratings", "corpus", "model")
CELL = (*SPACE, "learner")
RHO = ("rho", "low", "high")

COLUMNS: dict[str, tuple[str, ...]] = {
    "scores": (
        *(*CELL, "n_words", *RHO, "n_rated", "n_attributes"),
        *("word_rho", "word_low", "word_high"),
        *("entropy", "entropy_low", "entropy_high", "text_entropy"),
        *("chance_entropy", "text_chance_entropy"),
    ),
    "attributes": (*CELL, "attribute", "domain", "n_words", *RHO, "p", "q", "note"),
    "domains": (*CELL, "domain", "n_attributes", *RHO),
    "words": (*CELL, "word", "category", "rho"),
    "categories": (*CELL, "category", "n_words", *RHO),
    "entropy": (
        *(*CELL, "cluster", "n_words", "predicted", "text"),
        *("predicted_low", "predicted_high", "text_low", "text_high"),
    ),
    "coverage": (*SPACE, "word", "entry", "used"),
    "differences": (
        *(*CELL, "other_corpus", "other_model", "other_learner"),
        *("n_words", "difference", "low", "high"),
    ),
    "seeds": (*CELL, "n_seeds", "mean", "sd", "min", "max"),
    "controls": (
        *(*SPACE, "control", "measure", "n_words", *RHO),
        *("gap", "gap_low", "gap_high", "note"),
    ),
    "control_domains": (*SPACE, "control", "domain", "n_attributes", *RHO),
    "similarity": (*SPACE, "n_words", *RHO),
    "claims": (
        *("ratings", "claim", "test", "statement", "n_cells"),
        *("effect", "low", "high", "threshold", "verdict", "survives", "note"),
    ),
}

TEXT_COLUMNS = frozenset(
    {
        *(*CELL, "other_corpus", "other_model", "other_learner"),
        *("attribute", "domain", "word", "entry", "category", "cluster", "control", "measure"),
        *("claim", "test", "statement", "verdict", "survives", "note"),
    }
)

# The values of `control`, in the order of the table, each with words for a reader.
CONTROLS = {
    "ridge": "Ridge on the space's vectors",
    "shuffled": "Shuffled vectors",
    "frequency_length": "Frequency and length alone",
    "category_mean": "Category mean, no vectors",
    "mean_profile": "Mean profile, no vectors",
    "leave_category_out": "Leave one category out",
    "within_category": "Within categories",
    "concrete": "Concrete words",
    "abstract": "Abstract words",
}


def text_columns(table: str) -> list[str]:
    """The columns of a table that must be read as text."""
    return [column for column in COLUMNS[table] if column in TEXT_COLUMNS]
