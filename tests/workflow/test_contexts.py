import numpy as np
from support.studies import jobs_in, save, snakemake, word

from lexprobe.corpus.build import build_store
from lexprobe.spaces.space import Space
from lexprobe.spaces.train import train_space
from lexprobe.study.corpora import CorpusSettings
from lexprobe.study.models import CountSettings

# The dog bites the postman on the street: tag, head and relation.
SENTENCE = [
    *(("DET", 2, "det"), ("NOUN", 3, "nsubj"), ("VERB", 0, "root"), ("DET", 5, "det")),
    *(("NOUN", 3, "obj"), ("ADP", 8, "case"), ("DET", 8, "det"), ("NOUN", 3, "obl")),
]
WORDS_OF_TAG = {"DET": (0, 2), "ADP": (2, 4), "VERB": (4, 12), "NOUN": (12, 40)}


def treebank(n_sentences):
    rng, lines = np.random.default_rng(0), []
    for _ in range(n_sentences):
        for n, (tag, head, relation) in enumerate(SENTENCE, 1):
            form = word(rng.integers(*WORDS_OF_TAG[tag]))
            lines.append(f"{n}\t{form}\t{form}\t{tag}\t_\t_\t{head}\t{relation}\t_\t_")
        lines.append("")
    return "\n".join(lines) + "\n"


def test_a_sweep_counts_each_kind_of_context_once(tmp_path):
    (tmp_path / "a.conllu").write_text(treebank(400))
    fixed = {"dim": 4, "window": 2, "relations": ["obl", "nsubj"], "document": "sentence"}
    sweep = {"context": ["pos", "linked", "documents"], "weighting": ["llr", "tfidf"]}
    models = {"m": {"kind": "count", **fixed, "sweep": sweep}}
    save(
        tmp_path,
        {"name": "s", "corpora": {"a": {"path": "a.conllu"}}, "models": models, "ratings": {}},
    )
    variants = CountSettings(**fixed, sweep=sweep).variants()
    spaces = {f"results/s/spaces/a/m{suffix}": model for suffix, model in variants.items()}
    jobs = jobs_in(snakemake(tmp_path, "--cores", "2", *spaces))
    assert sum(job.startswith("count/") for job in jobs) == 3

    store = build_store(CorpusSettings(path=tmp_path / "a.conllu"), tmp_path / "store", threads=1)
    for folder, model in spaces.items():
        alone = train_space(store, model, tmp_path / "alone", threads=1)
        assert Space.load(tmp_path / folder).vectors.tobytes() == alone.vectors.tobytes()
