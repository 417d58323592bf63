"""The tables on grounding and their columns. docs/grounding.md says what each one means."""

from lexprobe.data.output import declare

TABLES = declare(
    {
        "grounding": "grounding ratings level name domain n_words n_rated text fused difference "
        "low high p q shuffled over_shuffled over_shuffled_low over_shuffled_high verdict "
        "exploratory",
        "grounding_benchmarks": "grounding benchmark space metric score low high chance difference "
        "difference_low difference_high n_used n_total exploratory",
        "grounded_spaces": "space n_words n_seen n_images n_unreadable spread_r2 in_grid",
        "grounded_words": "space word seen n_images",
        "unreadable_images": "space file problem",
    },
    text="grounding ratings level name domain verdict benchmark space metric word file problem",
)
