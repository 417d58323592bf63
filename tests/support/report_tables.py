"""Made-up result tables of any shape, with the columns that the analysis defines."""

from itertools import product

import numpy as np
import pandas as pd

from lexprobe.data.output import write_csv
from lexprobe.tasks.ratings.columns import TABLES

CELL = ("ratings", "corpus", "model", "learner")

AWKWARD = [
    "$x^2$ costs $5",
    r"\frac{a}{b} 50% & #1",
    "</script><script>window.injected=1</script>",
    '<img src=x onerror="window.injected=1">',
    "_a|b*c* [d](e) `f` ~g~",
    "=1+1",
    "null",
    "nan",
    "007",
    "__proto__",
    "crème brûlée",
]
SIZES_OF_BINDERS_DOMAINS = [15, 5, 7, 1, 1, 4, 7, 4, 2, 4, 1, 10, 2, 2]


def names(stem, count):
    return [f"{stem} {index}" for index in range(count)]


def domains_of(sizes, stem="Domain"):
    """A domain for each attribute."""
    labels = np.repeat(names(stem, len(sizes)), sizes).tolist()
    return dict(zip(names(f"Attribute of {stem}", len(labels)), labels, strict=True))


def write_tables(
    folder,
    *,
    corpora=("wiki", "coca"),
    models=("sgns", "glove", "ppmi"),
    learners=("mlp", "lt"),
    domains=None,
    categories=("animal", "tool"),
    clusters=("Animals", "Tools"),
    undefined=0.0,
):
    """Write the tables behind the figures, for ratings `norms`. Returns them by name.

    `undefined` is the share of correlations and entropies that are missing.
    """
    random = np.random.default_rng(0)
    domains = domains or domains_of([2, 1])
    cells = pd.DataFrame(product(["norms"], corpora, models, learners), columns=list(CELL))
    rows = {
        "scores": {"n_words": [500], "n_attributes": [len(domains)]},
        "attributes": {"attribute": list(domains), "domain": list(domains.values())},
        "domains": pd.Series(domains)
        .value_counts(sort=False)
        .reset_index()
        .set_axis(["domain", "n_attributes"], axis="columns"),
        "words": {"word": names("word", 40)},
        "categories": {"category": list(categories), "n_words": range(1, len(categories) + 1)},
        "entropy": {"cluster": list(clusters), "n_words": range(2, len(clusters) + 2)},
    }
    tables = {}
    for name, items in rows.items():
        table = cells.merge(pd.DataFrame(items), how="cross")
        rho = random.uniform(-0.1, 0.85, len(table))
        rho[random.random(len(table)) < undefined] = np.nan
        table = table.assign(rho=rho, low=rho - 0.08, high=rho + 0.06)
        table = table.assign(predicted=abs(rho), text=abs(rho) * 0.7 + 0.2)
        tables[name] = table.reindex(columns=list(TABLES[name].columns))
        write_csv(folder / f"{name}.csv", tables[name])
    return tables


LONG = "a name that goes on and on, as the item of a questionnaire does, well past any margin"
SHAPES = {
    "binder": {
        "domains": domains_of(SIZES_OF_BINDERS_DOMAINS),
        "categories": names("category", 47),
        "clusters": names("Cluster", 28),
    },
    "no groupings": {"domains": {name: name for name in names("Sense", 6)}, "categories": []},
    "one condition": {"corpora": ["c"], "models": ["m"], "learners": ["l"], "domains": {"a": "a"}},
    "48 conditions": {"models": [f"sgns~seed={seed}" for seed in range(12)]},
    "too many conditions": {"models": names("m", 13), "categories": []},
    "long names": {
        "corpora": [f"{LONG} 1", f"{LONG} 2"],
        "models": [f"{LONG} {middle} {LONG}" for middle in "ab"],
        "learners": [LONG, "two\nlines"],
        "domains": domains_of([2, 1], LONG),
        "categories": names(LONG, 3),
        "clusters": names(LONG, 3),
    },
    "awkward names": {
        "corpora": ["_first"],
        "models": AWKWARD[:2],
        "learners": AWKWARD[4:7],
        "domains": dict(zip(AWKWARD, reversed(AWKWARD), strict=True)),
        "categories": AWKWARD,
        "clusters": AWKWARD,
    },
    "some undefined": {"undefined": 0.5, "models": ["m"], "clusters": names("Cluster", 6)},
    "all undefined": {"undefined": 1.0, "models": ["m"]},
    "thousands of attributes": {
        "models": ["m"],
        "domains": domains_of([900, 700, 500, 300, 100, 20, 3, 2, 1]),
        "categories": names("category", 150),
        "clusters": names("Cluster", 120),
    },
}
