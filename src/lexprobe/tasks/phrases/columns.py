"""The table on composition and its columns. docs/composition.md says what each one means."""

from lexprobe.data.output import declare

TABLES = declare(
    {
        "composition": "corpus model benchmark method type n_examples n_functions n_tested "
        "n_with_function weight_1 weight_2 weight_3 penalty note"
    },
    text="corpus model benchmark method type note",
)
