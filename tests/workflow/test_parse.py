from types import SimpleNamespace

import pytest
from support.images import write_files
from support.studies import REPOSITORY, jobs_in, plan_of, save, snakemake

from lexprobe.corpus import plan
from lexprobe.corpus.parsing import plan as parsing_plan
from lexprobe.corpus.store import TokenStore
from lexprobe.jobs.corpus import CorpusJobs
from lexprobe.jobs.digest import Code
from lexprobe.runtime.code import PACKAGE
from lexprobe.study.study import Study

MODELS = {"ppmi": {"kind": "count", "dim": 2}}


def jobs_of(tmp_path, **corpora):
    study = Study.model_validate({"name": "a", "corpora": corpora, "models": MODELS})
    return plan_of(study, tmp_path / "memo").part(CorpusJobs)


def parsing_of(jobs, corpus):
    """What decides whether each of the corpus's `annotate` jobs runs again."""
    found = {}
    for file in jobs.tokenise(corpus, "0").inputs["parsed"]:
        text, name = file.split("/")[-2:]
        steps = jobs.extract(text), jobs.annotate(text, name.split(".")[0])
        found[file] = [(job.settings_json(), job.depends) for job in steps]
    return found


def test_only_what_changes_the_parses_parses_again(tmp_path, monkeypatch):
    monkeypatch.setattr(plan, "PARSING_JOB_WORDS", 100)
    (tmp_path / "a.txt").write_text("words " * 1000)
    base = {"path": str(tmp_path / "a.txt"), "annotate": "model", "max_tokens": 250}
    before = parsing_of(jobs_of(tmp_path, a=base), "a")
    assert len(before) == 3

    other = base | {"form": "lemma", "lowercase": False, "min_count": 9, "boundary": "sentence"}
    assert parsing_of(jobs_of(tmp_path, renamed=other), "renamed") == before
    both = jobs_of(tmp_path, a=base, longer=base | {"max_tokens": 700})
    assert (len(parsing_of(both, "longer")), [*parsing_of(both, "a")]) == (7, [*before])
    assert both.has("a", "parse")
    assert not parsing_of(jobs_of(tmp_path, a=base | {"boundary": "line"}), "a").keys() & before


def test_another_spacy_or_pipeline_parses_again_and_an_absent_one_does_not(tmp_path, monkeypatch):
    (tmp_path / "a.txt").write_text("words")
    package = tmp_path / "model"
    write_files(package, {"meta.json": b"1.0", "weights": b"a"})

    def parsing(spacy):
        spec = SimpleNamespace(origin=package / "__init__.py") if spacy else None
        monkeypatch.setattr(parsing_plan, "find_spec", lambda _: spec)
        monkeypatch.setattr(parsing_plan, "version", lambda _: spacy)
        corpus = {"path": str(tmp_path / "a.txt"), "annotate": "model"}
        return str(parsing_of(jobs_of(tmp_path, a=corpus), "a"))

    seen = [parsing("3.7"), parsing("3.8")]
    for name in ("meta.json", "weights"):
        (package / name).write_text("other")
        seen.append(parsing("3.8"))
    assert len(set(seen)) == 4
    write_files(package, {"__pycache__/a.pyc": b"a"})
    assert parsing("3.8") == parsing(None) == seen[-1]


def test_parsing_depends_on_little_code(tmp_path):
    files = set(Code(tmp_path).closure(REPOSITORY / "scripts/annotate.py"))
    apart = [
        "data/catalogue",
        "study/corpora",
        "corpus/trees/dependencies",
        "corpus/files/pieces",
    ]
    assert PACKAGE / "corpus/parsing/pipeline.py" in files
    assert files.isdisjoint(PACKAGE / f"{module}.py" for module in apart)


def test_a_plain_study_reads_no_further_than_max_tokens(tmp_path):
    with (tmp_path / "a.txt").open("w") as file:
        file.truncate(2 * plan.SHARD_BYTES)
    corpus = {"path": str(tmp_path / "a.txt")}
    jobs = jobs_of(tmp_path, whole=corpus, start=corpus | {"max_tokens": 99})
    assert [shard.enough for shard in jobs.reads.shards["whole"]] == [None, None]
    assert [shard.enough for shard in jobs.reads.shards["start"]] == [99]
    assert not jobs.has("start", "tags")


@pytest.mark.extras
def test_a_study_parses_once_for_raw_words_and_lemmas(tmp_path):
    pytest.importorskip("en_core_web_sm", reason="needs spaCy's model: run `make test-pretrained`")
    (tmp_path / "a.txt").write_text("The dogs bite the postman.\n\n" * 20)
    corpus = {"path": "a.txt", "annotate": "en_core_web_sm"}
    corpora = {"raw": corpus, "lemma": corpus | {"form": "lemma"}}
    save(tmp_path, {"name": "a", "corpora": corpora, "models": MODELS})
    stores = [f"results/a/tokens/{name}" for name in corpora]
    jobs = jobs_in(snakemake(tmp_path, *stores, "--cores", "1"))
    assert sum(job.startswith("annotate/") for job in jobs) == 1
    assert {"dog", "bite"} <= set(TokenStore.open(tmp_path / stores[1]).words)

    corpus["min_count"] = 2
    save(tmp_path, {"name": "a", "corpora": corpora, "models": MODELS})
    assert jobs_in(snakemake(tmp_path, *stores, "--cores", "1", "--dry-run")) == {"merge/raw"}

    (tmp_path / "a.txt").write_text("The cats sleep.\n\n" * 20)
    snakemake(tmp_path, stores[1], "--cores", "1")
    assert TokenStore.open(tmp_path / stores[1]).words == ["the", "cat", "sleep"]
