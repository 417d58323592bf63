"""The tables of one comparison of two corpora, which has a folder of its own in tables/change/.

docs/uses.md says what each column means.
"""

from lexprobe.data.output import declare

TABLES = declare(
    {
        "moved": "word count_a count_b distance expected excess low high p q neighbours_a "
        "neighbours_b",
        "breadth": "word n_contexts_a n_contexts_b spread_a spread_b broadening low high p q",
        "summary": "tested unit n_tokens_a n_units_a n_words_a n_tokens_b n_units_b n_words_b "
        "n_anchors n_compared n_moved n_broader n_narrower median_expected median_distance "
        "median_broadening",
    },
    text="word neighbours_a neighbours_b unit",
    digits=6,
)
