"""The tables of a sweep and their columns. docs/sweeps.md says what each one means."""

from lexprobe.data.output import declare

TABLES = declare(
    {
        "sweep_best": "model task metric chosen score low high chance gain gain_low gain_high "
        "choosing_score hindsight n_better n_settings n_choosing n_used",
        "sweep_variance": "model task metric effect share sd",
        "sweep_values": "model task metric setting value mean min max",
    },
    text="model task metric chosen effect setting value",
)
