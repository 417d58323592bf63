"""The tables of a sweep and their columns. docs/sweeps.md says what each one means."""

_TASK = ("model", "task", "metric")
COLUMNS = {
    "sweep_best": (
        *(*_TASK, "chosen", "score", "low", "high", "chance", "gain", "gain_low", "gain_high"),
        *("choosing_score", "hindsight", "n_better", "n_settings", "n_choosing", "n_used"),
    ),
    "sweep_variance": (*_TASK, "effect", "share", "sd"),
    "sweep_values": (*_TASK, "setting", "value", "mean", "min", "max"),
}
TEXT_COLUMNS = (*_TASK, "chosen", "effect", "setting", "value")
PAIRED, HIGHER, SEED = " × ", "three or more", "seed"
"""In `effect`: what joins the settings of a pair, and the names of the rest of the variance."""
