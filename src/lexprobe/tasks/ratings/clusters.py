"""The paper's cluster analysis: how far k-means scatters the words of each gold cluster."""

import warnings

import numpy as np
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning

from lexprobe.data.ratings import Ratings
from lexprobe.runtime.arrays import Floats, Ints
from lexprobe.runtime.threads import serial_libraries
from lexprobe.stats.bootstrap import Draws, Resamples, defined_mean, ratio, recentre
from lexprobe.stats.intervals import widened
from lexprobe.study.analysis import AnalysisSettings
from lexprobe.tasks.ratings.findings import Entropy
from lexprobe.tasks.ratings.labels import Labels

MAX_FITTED_WORDS = 5000
WORDS_PER_CLUSTER = 5
NAMING_WORDS = 2
SHUFFLES_PER_RUN = 5


def gold_clusters(ratings: Ratings, settings: AnalysisSettings) -> Labels:
    """The ratings' own clusters, or else k-means on the ratings, named by their central words."""
    if ratings.clusters and any(ratings.clusters):
        return Labels.of(ratings.clusters)
    points = _filled(ratings.values)
    k = max(1, min(settings.clusters, len(points) // WORDS_PER_CLUSTER))
    (found,) = k_means(points, k, [settings.seed], starts=10)
    members = [np.flatnonzero(found == code) for code in np.unique(found)]
    names, codes = [], np.empty(len(points), np.int64)
    for code, rows in enumerate(sorted(members, key=len, reverse=True)):
        distances = np.sum((points[rows] - points[rows].mean(axis=0)) ** 2, axis=1)
        central = rows[np.argsort(distances, kind="stable")[:NAMING_WORDS]]
        names.append(f"{code + 1}: {', '.join(ratings.words[row] for row in central)}")
        codes[rows] = code
    return Labels(names, codes)


def cluster_entropy(
    points: Floats, gold: Labels, resamples: Resamples, settings: AnalysisSettings
) -> Entropy:
    """Each gold cluster's normalised entropy, averaged over runs of k-means.

    A resample draws words and runs anew, and keeps the cluster that each run gave each word.
    Lumping words together lowers the entropy whatever they mean, so chance is measured too.
    """
    points = _filled(points)
    random = np.random.default_rng(settings.seed)
    n_runs = settings.cluster_runs
    resampling, *seeds = random.integers(2**32, size=1 + n_runs).tolist()
    run_counts = Resamples.of(np.arange(n_runs), resamples.n_draws - 1, resampling)
    total = np.zeros((len(gold.names), resamples.n_draws))
    chance, sample = np.zeros(resamples.n_draws), Resamples(resamples.counts[:, :1].copy())
    runs = k_means(points, len(gold.names), seeds, starts=1)
    for found, counts in zip(runs, run_counts.counts, strict=True):
        total += counts * normalised_entropy(gold, found, resamples)
        shuffles = (random.permutation(found) for _ in range(SHUFFLES_PER_RUN))
        by_chance = np.vstack([normalised_entropy(gold, labels, sample) for labels in shuffles])
        chance += counts * defined_mean(by_chance)
    # Repeated words make a resample look purer than the sample.
    return Entropy(*(widened(recentre(part / n_runs), 0, settings) for part in (total, chance)))


def normalised_entropy(gold: Labels, found: Ints, resamples: Resamples) -> Draws:
    """H(G) = −Σⱼ pⱼ log pⱼ / log |G|, where pⱼ is the share of G's words in found cluster j."""
    labelled = gold.codes >= 0
    width = found.max() + 1
    pairs, codes = np.unique((gold.codes * width + found)[labelled], return_inverse=True)
    pair_of_word = np.full(len(found), -1)
    pair_of_word[labelled] = codes
    counts = resamples.totals(np.ones(len(found)), pair_of_word, len(pairs))
    starts = np.searchsorted(pairs // width, np.arange(len(gold.names)))
    shares = ratio(counts, np.add.reduceat(counts, starts)[pairs // width])
    entropy = np.add.reduceat(shares * np.log(1 / np.where(shares > 0, shares, 1)), starts)
    return ratio(entropy, np.log(gold.sizes)[:, None])


def k_means(points: Floats, k: int, seeds: list[int], *, starts: int) -> list[Ints]:
    """Each point's cluster, for each seed. In a large set the centres are fitted on a sample."""
    single = (points - points.mean(axis=0)).astype(np.float32)
    n_fitted = max(MAX_FITTED_WORDS, k)

    def run(seed: int) -> Ints:
        fitted = np.sort(np.random.default_rng(seed).permutation(len(single))[:n_fitted])
        model = KMeans(k, n_init=starts, random_state=seed).fit(single[fitted])
        found = model.labels_ if len(fitted) == len(single) else model.predict(single)
        return np.asarray(found, np.int64)

    with serial_libraries(), warnings.catch_warnings():
        # With fewer distinct points than k, fewer clusters is the right answer.
        warnings.simplefilter("ignore", ConvergenceWarning)
        return [run(seed) for seed in seeds]


def _filled(values: Floats) -> Floats:
    """k-means cannot skip a cell, so a missing one takes its column's mean."""
    return np.where(np.isnan(values), np.nan_to_num(defined_mean(values)), values)
