"""The result tables and their columns. docs/analysis.md says what each one means.

`low` and `high` bound a bootstrap interval. An undefined number is an empty cell. A table with
nothing to say, such as `claims` without Binder's ratings, still has its header.
"""

from lexprobe.data.output import declare

_SPACE = "ratings corpus model"
_CELL = f"{_SPACE} learner"

TABLES = declare(
    {
        "scores": f"{_CELL} n_words rho low high n_rated n_attributes word_rho word_low word_high "
        "entropy entropy_low entropy_high text_entropy chance_entropy text_chance_entropy",
        "attributes": f"{_CELL} attribute domain n_words rho low high p q note",
        "domains": f"{_CELL} domain n_attributes rho low high",
        "words": f"{_CELL} word category rho",
        "categories": f"{_CELL} category n_words rho low high",
        "entropy": f"{_CELL} cluster n_words predicted text predicted_low predicted_high text_low "
        "text_high",
        "coverage": f"{_SPACE} word entry used",
        "differences": f"{_CELL} other_corpus other_model other_learner n_words difference low "
        "high",
        "seeds": f"{_CELL} n_seeds mean sd min max",
        "controls": f"{_SPACE} control measure n_words rho low high gap gap_low gap_high note",
        "control_domains": f"{_SPACE} control domain n_attributes rho low high",
        "similarity": f"{_SPACE} n_words rho low high",
        "claims": "ratings claim test statement n_cells effect low high threshold verdict survives "
        "note",
    },
    text=f"{_CELL} other_corpus other_model other_learner attribute domain word entry category "
    "cluster control measure claim test statement verdict survives note",
)
CONDITION = ["corpus", "model", "learner"]
FIGURES = ("attributes", "domains", "categories", "entropy")
"""The tables that are drawn, each as a figure of the same name."""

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
