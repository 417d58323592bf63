"""The tables of benchmarks and their columns. docs/benchmarks.md says what each one means."""

from lexprobe.data.output import declare

TABLES = declare(
    {
        "benchmarks": "corpus model benchmark metric score n_used n_total low high chance p kind "
        "method subset main n_covered compared lecture lecture_note",
        "benchmark_differences": "benchmark metric corpus model method other_corpus other_model "
        "other_method difference low high n_used",
    },
    text="corpus model benchmark metric kind method subset lecture_note other_corpus other_model "
    "other_method",
    flags="main compared",
)
WITH_FEATURES = "+features"
"""In `method`: the end of the name of a model of sentences that got the further features."""
