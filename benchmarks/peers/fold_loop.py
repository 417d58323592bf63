"""What the peers of the learners share: arguments, input, and a plain loop over the folds."""

import argparse
import json
import time
import warnings
from pathlib import Path

import numpy as np
from joblib import Parallel, delayed, parallel_config
from scipy.stats import spearmanr
from sklearn import config_context
from sklearn.exceptions import ConvergenceWarning
from threadpoolctl import threadpool_limits

from lexprobe.data.load_ratings import load_ratings
from lexprobe.learners.scaling import input_scaler
from lexprobe.spaces.open import open_space
from lexprobe.stats.groups import group_rows
from lexprobe.study.ratings import RatingsSettings
from lexprobe.tasks.ratings.align import shared_words
from lexprobe.tasks.ratings.predictions import write_predictions


def argument_parser(description):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("vectors", type=Path, help="a space's folder or a word2vec file")
    parser.add_argument("ratings", help="a name from the catalogue")
    parser.add_argument("out", type=Path, help="the CSV of held-out predictions")
    parser.add_argument("--threads", type=int, default=1)
    return parser


def predict_fold(model, x, y, test):
    """scikit-learn takes no missing ratings. Filling them in spares it a fit per attribute."""
    train = np.delete(y, test, axis=0)
    mean, deviation = np.nanmean(train, axis=0), np.nanstd(train, axis=0)
    standard = np.nan_to_num((train - mean) / deviation)
    quiet = warnings.catch_warnings(action="ignore", category=ConvergenceWarning)
    with quiet, config_context(assume_finite=True, skip_parameter_validation=True):
        model.fit(np.delete(x, test, axis=0), standard if y.shape[1] > 1 else standard[:, 0])
        return model.predict(x[test]).reshape(len(test), -1) * deviation + mean


def run(model, arguments):
    """Write the predictions, and print the score and the seconds of the loop alone as JSON."""
    space = open_space(arguments.vectors)
    ratings = load_ratings(RatingsSettings(dataset=arguments.ratings))
    alignment = shared_words(ratings, {"peer": space})
    problem = alignment.problem("peer", space)
    x = input_scaler(problem.vectors)(problem.vectors).astype(np.float32)
    y = problem.targets.astype(np.float32)
    folds = group_rows(problem.groups)

    started = time.perf_counter()
    with threadpool_limits(1), parallel_config("loky", inner_max_num_threads=1):
        parts = Parallel(arguments.threads)(delayed(predict_fold)(model, x, y, f) for f in folds)
    seconds = time.perf_counter() - started

    predictions = np.empty_like(problem.targets)
    predictions[np.concatenate(folds)] = np.vstack(parts)
    write_predictions(arguments.out, alignment, predictions)
    columns = zip(predictions.T, problem.targets.T, strict=True)
    rho = np.mean([spearmanr(*pair, nan_policy="omit").statistic for pair in columns])
    print(json.dumps({"n_words": len(x), "rho": float(rho), "loop_seconds": seconds}))
