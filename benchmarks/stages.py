"""Each stage beside its peer. A stage takes the bench and a number of threads, and gives a row."""

import json
import os
import shutil
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd
import scipy.sparse
from scipy.sparse.linalg import svds

from benchmarks.inputs import MIN_COUNT, Text
from benchmarks.measure import LEXPROBE, PEERS, PYTHON, in_a_row, measure, median_of
from benchmarks.quality import NO_STATISTICS, quality
from lexprobe.corpus.store import TokenStore
from lexprobe.spaces.counts.counting import count_part
from lexprobe.spaces.counts.weighted_matrix import weighted
from lexprobe.spaces.counts.weighting import fit_weighting
from lexprobe.spaces.space import Space
from lexprobe.spaces.sparse.rows import SparseRows
from lexprobe.study.models import CountSettings

CORPUS = {"format": "text", "boundary": "line", "min_count": MIN_COUNT}
ENCODE = f"""
import pathlib, sys
from lexprobe.corpus.build import build_store
from lexprobe.study.corpora import CorpusSettings
corpus = CorpusSettings(path=sys.argv[1], **{CORPUS})
build_store(corpus, pathlib.Path(sys.argv[2]), threads=int(sys.argv[3]))
"""
FOLDS = """
import pathlib, sys, timeit
from lexprobe.data.load_ratings import load_ratings
from lexprobe.tasks.ratings.align import shared_words
from lexprobe.learners.learner import cross_validate
from lexprobe.spaces.space import Space
from lexprobe.study import learners, ratings
space = Space.load(pathlib.Path(sys.argv[1]))
binder = load_ratings(ratings.RatingsSettings(dataset="binder"))
problem = shared_words(binder, {"space": space}).problem("space", space)
kind = {"mlp": learners.MlpSettings, "ridge": learners.RidgeSettings}[sys.argv[2]]
learner = kind(**dict(change.split("=") for change in sys.argv[4:]))
times = timeit.repeat(lambda: cross_validate(problem, learner, threads=int(sys.argv[3])), number=1)
print(sorted(times)[len(times) // 2])
"""


@dataclass
class Bench:
    folder: Path
    large: Text
    small: Text

    def __post_init__(self):
        self._done = {}

    def once(self, work, *arguments):
        """Stages share runs: the whole grid's peers are partly those of other rows."""
        key = repr((work.__name__, arguments))
        if key not in self._done:
            self._done[key] = work(*arguments)
        return self._done[key]

    @cached_property
    def probed_space(self):
        return self.once(train, self.large, "sgns", 1, 1)[1]


def row(peer_name, ours, peer, our_quality, peer_quality):
    return {
        "peer_name": peer_name,
        "ours": {**ours._asdict(), "quality": our_quality},
        "peer": peer and {**peer._asdict(), "quality": peer_quality},
    }


def train(text, model, threads, seed):
    out = text.folder / f"{model}-{text.n_tokens}-{threads}-{seed}"
    settings = [f"--set={key}={value}" for key, value in {**CORPUS, "seed": seed}.items()]
    command = [*LEXPROBE, "train", text.raw, "--model", model, "--out", out, "--threads", threads]
    return measure([*command, *settings], threads), out


def three_seeds(bench, text, model, threads):
    """Seed 1 is timed. The vectors do not depend on the threads, so the rest use them all."""
    cost, _ = bench.once(train, text, model, threads, 1)
    others = [bench.once(train, text, model, os.cpu_count(), seed)[1] for seed in (2, 3)]
    return cost, bench.once(quality, bench.once(train, text, model, 1, 1)[1], *others)


def gensim_sgns(text, threads):
    out = text.folder / f"gensim-{text.n_tokens}-{threads}.bin"
    command = [PYTHON, PEERS / "gensim_sgns.py", text.tokenised, out, MIN_COUNT, threads]
    return measure(command, threads), out


def stanford_glove(text, threads):
    def run(program, options, **streams):
        command = [Path(os.environ["GLOVE_BIN"], program).resolve(), *options.split()]
        return measure(command, threads, cwd=text.folder, **streams)

    words, cells, shuffled = (text.folder / name for name in ("words", "cells", "shuffled"))
    training = f"-threads {threads} -vector-size 300 -iter 15 -x-max 10 -binary 1 -save-file glove"
    costs = [
        run("vocab_count", f"-min-count {MIN_COUNT}", stdin=text.tokenised, stdout=words),
        run("cooccur", "-vocab-file words -window-size 10", stdin=text.tokenised, stdout=cells),
        run("shuffle", "-seed 1", stdin=cells, stdout=shuffled),
        run("glove", f"-vocab-file words -input-file shuffled -seed 1 {training}"),
    ]
    # Its binary output is the quickest to write; turning that into a vector file is not timed.
    vocabulary = [line.split()[0] for line in words.read_text(encoding="utf-8").splitlines()]
    both = np.fromfile(text.folder / "glove.bin").reshape(2, len(vocabulary), 301)
    out = text.folder / f"stanford-{threads}"
    _save_space(vocabulary, both.sum(axis=0)[:, :300], out)
    return in_a_row(costs), out


def _save_space(words, vectors, out):
    Space(words, vectors.astype(np.float32)).save(out)


def counts_of(text):
    out = text.raw.with_suffix(".counts")
    count_part(text.store, CountSettings().counting(), out, threads=os.cpu_count())
    return out


def ppmi_file(bench, text):
    counts = SparseRows.open([bench.once(counts_of, text)])
    model = CountSettings()
    fitted = fit_weighting(model, model.contexts(), counts.blocks, counts.n_columns)
    matrix = weighted(counts, fitted, text.folder / "ppmi", 1).to_scipy()
    out = text.raw.with_suffix(".npz")
    scipy.sparse.save_npz(out, matrix, compressed=False)
    return out


def library_svd(bench, text, solver, threads):
    out = text.folder / f"{solver}-{text.n_tokens}-{threads}"
    command = [PYTHON, PEERS / "library_svd.py", solver, bench.once(ppmi_file, bench, text), out]
    cost = measure(command, threads)
    _save_space(text.store.words, np.load(out / "vectors.npy"), out)
    return cost, out


def singular_values(space):
    """Vectors are U √S, so each column's squared length is its singular value."""
    return np.sort((np.load(space / "vectors.npy").astype(float) ** 2).sum(axis=0))


def exact_values(matrix_file):
    matrix = scipy.sparse.load_npz(matrix_file).astype(np.float64)
    return np.sort(svds(matrix, 300, solver="propack", return_singular_vectors=False, rng=0))


def fold_loop(script, space, threads, *options):
    printed = space.with_name("printed.json")
    command = [PYTHON, PEERS / script, space, "binder", space.with_name("peer.csv"), *options]
    cost = measure([*command, "--threads", threads], threads, stdout=printed)
    return cost, json.loads(printed.read_text())


def tokens_stage(bench, threads):
    text, ours, theirs = bench.large.raw, bench.folder / "our-ids", bench.folder / "peer-ids"
    cost = median_of(5, [PYTHON, "-c", ENCODE, text, ours, threads], threads)
    peer = median_of(3, [PYTHON, PEERS / "tokenise.py", text, theirs, MIN_COUNT], threads)
    store = TokenStore.open(ours)
    our_tokens = np.array(store.words + store.rare_words, dtype=object)[store.ids[store.ids >= 0]]
    types = "".join((theirs / name).read_text("utf-8") for name in ("words.txt", "rare.txt"))
    peer_tokens = np.array(types.split("\n"), dtype=object)[np.load(theirs / "ids.npy")]
    same = np.array_equal(our_tokens, peer_tokens)
    return row("regex and Counter", cost, peer, {"same tokens": same}, {})


def sgns_stage(bench, threads):
    cost, scores = three_seeds(bench, bench.large, "sgns", threads)
    peer, vectors = gensim_sgns(bench.large, threads)
    return row("gensim, `corpus_file`", cost, peer, scores, quality(vectors))


def glove_stage(bench, threads):
    cost, scores = three_seeds(bench, bench.small, "glove", threads)
    if "GLOVE_BIN" not in os.environ:
        return row("Stanford GloVe", cost, None, scores, None)
    peer, vectors = bench.once(stanford_glove, bench.small, threads)
    return row("Stanford GloVe", cost, peer, scores, quality(vectors))


def svd_stage(bench, threads):
    cost, space = bench.once(train, bench.large, "ppmi", threads, 1)
    solvers = {name: library_svd(bench, bench.large, name, threads) for name in SOLVERS}
    exact = bench.once(exact_values, bench.once(ppmi_file, bench, bench.large))
    fastest = min(solvers, key=lambda name: solvers[name][0].wall)

    def error(folder):
        return {
            "worst error of a singular value": np.abs(singular_values(folder) / exact - 1).max()
        }

    peer, theirs = solvers[fastest]
    others = {name: one.wall for name, (one, _) in solvers.items()}
    return row(SOLVERS[fastest], cost, peer, error(space), error(theirs)) | {"solvers": others}


SOLVERS = {
    "randomized_svd": "`randomized_svd`",
    "propack": "`svds`, PROPACK",
}


def probe(bench, learner, threads, *changes):
    printed = bench.folder / "printed.json"
    command = [*LEXPROBE, "probe", bench.probed_space, "binder", "--learner", learner, "--json"]
    options = [*NO_STATISTICS, "--out", bench.folder / "probe", "--threads", threads]
    options += [f"--set={change}" for change in changes]
    cost = median_of(3, [*command, *options], threads, stdout=printed)
    return cost, {"ρ": json.loads(printed.read_text())["rho"]}


def learner_row(bench, learner, peer_name, threads, *changes):
    """Whole commands, and beside them the folds alone, without start-up and reading."""
    cost, score = probe(bench, learner, threads, *changes)
    peer, printed = bench.once(fold_loop, f"{learner}_loop.py", bench.probed_space, threads)
    timing = bench.folder / "printed.json"
    command = [PYTHON, "-c", FOLDS, bench.probed_space, learner, threads, *changes]
    measure(command, threads, stdout=timing)
    found = row(peer_name, cost, peer, score, {"ρ": printed["rho"]})
    return found | {"folds_alone": [float(timing.read_text()), printed["loop_seconds"]]}


def mlp_stage(bench, threads):
    return learner_row(bench, "mlp", "`MLPRegressor` loop", threads, "sharing=none")


def shared_mlp_stage(bench, threads):
    return learner_row(bench, "mlp", "the same, from scratch", threads)


def ridge_stage(bench, threads):
    return learner_row(bench, "ridge", "`RidgeCV` loop", threads)


def grid_stage(bench, threads):
    text, study = bench.small, bench.folder / "study"
    shutil.rmtree(study, ignore_errors=True)
    study.mkdir()
    config = {
        "name": "grid",
        "corpora": {"wiki": {"path": str(text.raw), **CORPUS}},
        "ratings": {"binder": {"dataset": "binder"}},
    }
    (study / "config.yaml").write_text(json.dumps(config))
    cost = measure([*LEXPROBE, "run", "--cores", threads], threads, cwd=study)
    scores = pd.read_csv(study / "results/grid/tables/scores.csv")
    ours = {"mean ρ of the six cells": scores.rho.mean()}
    if "GLOVE_BIN" not in os.environ:
        return row("the peers in a row", cost, None, ours, None)
    tokenise = [PYTHON, PEERS / "tokenise.py", text.raw, bench.folder / "peer-ids", MIN_COUNT]
    trained = [
        gensim_sgns(text, threads),
        bench.once(stanford_glove, text, threads),
        library_svd(bench, text, "randomized_svd", threads),
    ]
    probed = [
        fold_loop("mlp_loop.py", space, threads, *options)
        for _, space in trained
        for options in ([], ["--hidden", "0"])
    ]
    peer = in_a_row([measure(tokenise, threads), *(one for one, _ in trained + probed)])
    theirs = {"mean ρ of the six cells": np.mean([printed["rho"] for _, printed in probed])}
    return row("the peers in a row", cost, peer, ours, theirs)


STAGES = {
    "tokens": ("Text to token ids", tokens_stage),
    "sgns": ("SGNS", sgns_stage),
    "glove": ("GloVe", glove_stage),
    "svd": ("PPMI+SVD", svd_stage),
    "mlp": ("Leave-one-out MLP, from scratch", mlp_stage),
    "shared": ("Leave-one-out MLP, shared training", shared_mlp_stage),
    "ridge": ("Nested ridge", ridge_stage),
    "grid": ("Whole grid", grid_stage),
}
