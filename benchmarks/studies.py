"""Copy a finished study's results into the docs: python -m benchmarks.studies results/lecture"""

import sys
from pathlib import Path

import pandas as pd

from benchmarks import tables
from lexprobe.report.wording import interval, number

DIRECT = {"content": "Window", "filtered": "Filtered", "linked": "Linked"}
LECTURE = {"RG65, Pearson": (0.65, 0.57, 0.57), "TOEFL": (0.694, 0.769, 0.750)}
OVERVIEW = ["men", "simlex999", "wordsim353", "choice", "analogy", "bless", "ap", "battig"]
PHRASE_TASKS = {
    "mitchell_lapata_2010": "M&L 2010, ρ",
    "mitchell_lapata_2008": "M&L 2008, ρ",
    "grefenstette_sadrzadeh_2011": "G&S 2011, ρ",
    "held_out": "Held out, reciprocal rank",
    "attested": "Attested, AUC",
}
SENTENCE_TASKS = {"sick": "SICK, r", "sick_entailment": "Entailment", "msrp": "MSRP"}


def read(results, table):
    return pd.read_csv(results / "tables" / f"{table}.csv")


def estimate(row, value="score", prefix=""):
    return f"{number(row[value])} {interval(row[f'{prefix}low'], row[f'{prefix}high'])}".strip()


def markdown(frame, digits=2):
    def cell(value):
        return value if isinstance(value, str) else "" if pd.isna(value) else number(value, digits)

    frame = frame.reset_index()
    return tables.markdown(frame.map(cell).to_numpy().tolist(), list(frame.columns))


def lecture(results):
    scores, ratings = read(results, "benchmarks"), read(results, "scores").set_index("model")
    main = scores[scores["main"]].drop_duplicates(["model", "benchmark"])
    yield "direct", _direct(scores, main, ratings), "lecture-study"

    wide = main.pivot(index="model", columns="benchmark", values="score")[OVERVIEW]
    single = [model for model in ratings.index if "~" not in model]
    yield "single", markdown(wide.assign(binder=ratings["rho"]).loc[single]), "lecture-study"

    shares = read(results, "sweep_variance").query("model == 'grid'")
    alone = ~shares["effect"].str.contains(" ")
    shares["effect"] = shares["effect"].where(alone, "interactions")
    shares = shares.pivot_table("share", "task", "effect", aggfunc="sum", sort=False)
    best = read(results, "sweep_best").query("model == 'grid'").set_index("task")
    columns = {
        "chosen": best["chosen"].str.replace(r"\w+=", "", regex=True).str.replace(" ", ", "),
        "its held-out score": best.apply(estimate, axis=1),
        "gain over the median": best["gain"].map(number),
    }
    yield "sweep", markdown(shares.map("{:.0%}".format).assign(**columns)), "lecture-study"


def _direct(scores, main, ratings):
    models = [f"direct~context={context}" for context in DIRECT]

    def line(title, frame, value="score", n_items="n_used"):
        rows = [frame.loc[model] for model in models]
        return [title, f"{rows[0][n_items]:,}", *(estimate(row, value) for row in rows)]

    def quoted(title):
        return [f"*The lecture: {title}*", "", *(f"*{number(one, 2)}*" for one in LECTURE[title])]

    by_task = {name: rows.set_index("model") for name, rows in main.groupby("benchmark")}
    pearson = scores.query("benchmark == 'rg65' and metric == 'pearson'").set_index("model")
    lines = [
        *(line("RG65, Pearson", pearson), quoted("RG65, Pearson")),
        *(line("Choice of a coordinate", by_task["choice"]), quoted("TOEFL")),
        line("MEN, ρ", by_task["men"]),
        line("SimLex-999, ρ", by_task["simlex999"]),
        line("Priming, t", by_task["priming"]),
        line("Binder, mean ρ", ratings, "rho", "n_words"),
    ]
    return tables.markdown(lines, ["Task", "Items", *DIRECT.values()])


def composition(results):
    main = read(results, "benchmarks").query("main")
    phrases = _by_method(main, PHRASE_TASKS, ["model", "method"])
    yield "phrases", markdown(phrases), "composition"
    sentences = main.query("model == 'sgns'")
    with_features = sentences["method"].str.endswith("+features")
    plain, further = (
        _by_method(part, SENTENCE_TASKS, ["method"])
        for part in (sentences[~with_features], sentences[with_features])
    )
    further.index = further.index.str.removesuffix("+features")
    further.columns = [f"{title.partition(',')[0]} +features" for title in SENTENCE_TASKS.values()]
    yield "sentences", markdown(plain.join(further), 3), "sentences"


def _by_method(main, tasks, index):
    rows = main[main["benchmark"].isin(tasks)]
    sizes = rows.groupby("benchmark")["n_used"].min()
    wide = rows.pivot_table("score", index, "benchmark", sort=False)[list(tasks)]
    return wide.rename(columns={name: f"{tasks[name]} ({sizes[name]:,})" for name in tasks})


def multimodal(results):
    gains = read(results, "grounding")
    better = gains.query("level == 'attribute' and verdict == 'better'")
    names = better.groupby(["grounding", "ratings"])["name"].agg(", ".join)
    lines = [
        [
            *(row["grounding"], row["ratings"], _coverage(row, "n_words", "n_rated")),
            *(
                number(row["text"]),
                estimate(row, "difference"),
                number(row["shuffled"] - row["text"]),
            ),
            names.get((row["grounding"], row["ratings"]), "none"),
        ]
        for _, row in gains.query("level == 'overall'").iterrows()
    ]
    headers = ["Source", "Ratings", "Words", "Text, mean ρ", "Gain", "Gain if shuffled"]
    yield "ratings", tables.markdown(lines, [*headers, "Attributes that gain"]), "grounding"

    scores = read(results, "grounding_benchmarks").query("n_used > 0")
    lines = []
    for (source, benchmark), rows in scores.groupby(["grounding", "benchmark"], sort=False):
        rows = rows[rows["metric"] == rows["metric"].iloc[0]].set_index("space")
        text, alone, both = (
            rows.loc[space]
            for space in ("wiki/ppmi", f"pretrained/{source}", f"pretrained/ppmi+{source}")
        )
        lines.append(
            [
                *(source, f"{benchmark}, {text['metric']}", _coverage(text, "n_used", "n_total")),
                *(number(row["score"]) for row in (text, alone, both)),
                estimate(both, "difference", "difference_"),
            ]
        )
    headers = ["Source", "Benchmark", "Items", "Text", "Source alone", "Both", "Gain"]
    yield "benchmarks", tables.markdown(lines, headers), "grounding"


def _coverage(row, used, total):
    return f"{row[used]:,} of {row[total]:,}" + (" †" if row["exploratory"] else "")


if __name__ == "__main__":
    for folder in map(Path, sys.argv[1:]):
        study = {"lecture": lecture, "composition": composition, "multimodal": multimodal}
        for name, text, page in study[folder.name](folder):
            tables.publish(name, text, tables.PAGE.with_stem(page))
