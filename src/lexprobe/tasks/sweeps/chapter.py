"""The report on swept models."""

from collections.abc import Iterator

import pandas as pd

from lexprobe.report.chapter import Chapter, Record
from lexprobe.report.listings import listing
from lexprobe.report.wording import counted, estimate, listed
from lexprobe.tasks.sweeps.columns import TABLES

TITLES = {
    "sweep_best": "The best setting, chosen on half of the items and scored on the rest",
    "sweep_variance": "Shares of variance",
    "sweep_values": "Scores by each value of a setting",
}
METHODS = [
    "For each sweep and task, a factorial analysis of variance gave the share (η²) of the scores’ "
    "variance that each setting and each pair of settings explained.",
    "The best setting was chosen on a random half of the task’s items and scored on the other "
    "half, where it was compared with the setting that had been the median on the first.",
]


def chapter(record: Record) -> Chapter | None:
    if not (grids := record.study.grids()):
        return None
    tables = {name: TABLES[name].read(record.tables) for name in TITLES}
    findings = []
    for model in grids:
        # The findings of all sweeps stand in one list, so each one's first says whose they are.
        for at, sentence in enumerate(_findings(model, tables)):
            findings.append(sentence if at else f"The sweep {model}: {sentence}")
    return Chapter(
        "sweeps",
        "Sweeps",
        findings,
        [listing(name, TITLES[name], table) for name, table in tables.items()],
        {
            record.figures / f"sweep-{model}.png": "How much of the variance in each task’s "
            f"score the settings of {model}, and their pairs, explain."
            for model in grids
        },
        [METHODS],
    )


def _findings(model: str, tables: dict[str, pd.DataFrame]) -> Iterator[str]:
    best, variance = tables["sweep_best"], tables["sweep_variance"]
    best = best[(best["model"] == model) & best["score"].notna()]
    variance = variance[(variance["model"] == model) & variance["share"].notna()]
    if variance["effect"].nunique() > 1:
        means = variance.groupby("effect", sort=False)["share"].mean().nlargest(3)
        yield (
            f"averaged over {counted(variance['task'].nunique(), 'task')}, "
            "most of the variance goes to "
            f"{listed(f'{effect} ({share:.0%})' for effect, share in means.items())}."
        )
    if len(best) > 1:
        chosen = counted(best["chosen"].nunique(), "different setting")
        yield f"{len(best)} tasks choose {chosen}."
    for _, row in best.iterrows():
        score = estimate(row["score"], row["low"], row["high"])
        gain = estimate(row["gain"], row["gain_low"], row["gain_high"])
        yield (
            f"{row['task']} chooses {row['chosen'] or model}. On the other "
            f"{counted(row['n_used'], 'item')} its {row['metric']} is {score}, where chance is "
            f"{row['chance']:.3g}, and its gain over the median setting is {gain}."
        )
