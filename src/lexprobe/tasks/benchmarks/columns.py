"""The columns of the tables of benchmarks. docs/benchmarks.md says what each one means."""

SCORES = (
    *("corpus", "model", "benchmark", "metric", "score", "n_used", "n_total", "low", "high"),
    *("chance", "p", "kind", "method", "subset", "main", "n_covered", "compared"),
    *("lecture", "lecture_note"),
)
DIFFERENCES = (
    *("benchmark", "metric", "corpus", "model", "method"),
    *("other_corpus", "other_model", "other_method", "difference", "low", "high", "n_used"),
)
TEXT = (
    *("corpus", "model", "benchmark", "metric", "kind", "method", "subset", "lecture_note"),
    *("other_corpus", "other_model", "other_method"),
)
WITH_FEATURES = "+features"
"""In `method`: the end of the name of a model of sentences that got the further features."""
