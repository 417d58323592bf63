import csv

from support.studies import N_WORDS, jobs_in, save, scores_of, snakemake, word, write_study


def test_cells_are_probed_on_the_words_that_every_space_has(tmp_path):
    models = {
        "sparse": {"kind": "count", "reduction": "none", "side": "left", "similarity": "lin"},
        "svd": {"kind": "count", "dim": 8, "sweep": {"exponent": [0, 1]}},
    }
    learners, corpora = {"ridge": {"kind": "ridge"}}, {"b": {"path": "b.txt"}}
    analysis = {"bootstrap": 20, "permutations": 0, "controls": False, "cluster_runs": 1}
    study = write_study(
        tmp_path, models=models, corpora=corpora, learners=learners, analysis=analysis
    )
    with (tmp_path / "b.txt").open("a") as text:
        text.write(f"\nfirst {word(1)}\n\nalone\n" * 5)
    with (tmp_path / "ratings.csv").open("a") as ratings:
        ratings.write("first,c1,1,0,0,0,0,0\nalone,c1,0,1,0,0,0,0\n")
    target = "results/tiny/tables/scores.csv"
    jobs = jobs_in(snakemake(tmp_path, target, "--cores", "1"))
    assert sum(job.startswith("train") for job in jobs) == 2

    results = tmp_path / "results" / "tiny"
    with (results / "tables" / "coverage.csv").open() as file:
        rows = list(csv.DictReader(file))
    lacking = {(row["model"], row["word"]) for row in rows if not row["entry"]}
    everywhere = {(model, "alone") for model in ("sparse", "svd~exponent=0", "svd~exponent=1")}
    assert lacking == {("sparse", "first"), *everywhere}
    assert sum(int(row["used"]) for row in rows) == 3 * N_WORDS
    assert min(scores_of(results).values()) > 0.5

    study["models"]["glove"] = {"kind": "glove", "dim": 8}
    save(tmp_path, study)
    jobs = jobs_in(snakemake(tmp_path, target, "--dry-run"))
    assert {job for job in jobs if "cross_validate" in job} == {
        "cross_validate/topics/b/glove/ridge"
    }
