"""Requests of memory and time."""

import numpy as np
import pytest

from lexprobe.data.ratings import Ratings
from lexprobe.spaces.matrices import SparseVectors
from lexprobe.spaces.space import Space
from lexprobe.study.analysis import AnalysisSettings
from lexprobe.study.learners import KernelSettings, MlpSettings, RidgeSettings
from lexprobe.study.resources import (
    CellSize,
    Request,
    for_analysis,
    for_cross_validation,
    with_encoder,
)
from lexprobe.tasks.ratings.align import shared_words

KERNEL, RIDGE, MLP = KernelSettings(), RidgeSettings(), MlpSettings()
SNAKEMAKE_MB = 400  # a job on a node runs below two of its processes


# The peaks are resident megabytes, measured on random vectors.
@pytest.mark.parametrize(
    ("cell", "learner", "threads", "peak"),
    [
        (CellSize(535, 65, 1, 300), MLP, 1, 315),
        (CellSize(2000, 10, 1, 300), KERNEL, 1, 785),
        (CellSize(2000, 10, 1, 300), KERNEL, 8, 3014),
        (CellSize(6000, 3, 1, 3000), RIDGE, 1, 1107),
        (CellSize(14_000, 3, 1, 1024), RIDGE, 8, 950),
        (CellSize(40_000, 1, 1, 300), KERNEL, 8, 2800),
    ],
)
def test_a_cell_gets_what_it_needs_and_not_many_times_that(cell, learner, threads, peak):
    predicting = for_cross_validation(cell, learner, threads).mem_mb
    analysing = for_analysis(cell, [learner], AnalysisSettings(), threads).mem_mb
    assert peak + SNAKEMAKE_MB < predicting < analysing < 4 * (peak + SNAKEMAKE_MB)


def test_folds_from_scratch_get_more_time():
    cell = CellSize(14_000, 3, 1, 300)
    assert for_cross_validation(cell, MLP, 1).minutes < 60
    assert for_cross_validation(cell, MlpSettings(sharing="none"), 1).minutes > 6 * 60


@pytest.mark.parametrize(("form", "dim"), [(np.asarray, 50), (SparseVectors.of, 4)])
def test_a_cells_size_is_read_from_its_inputs(tmp_path, form, dim):
    inputs = str(tmp_path / "alignment.json"), str(tmp_path / "space")
    assert CellSize.of(*inputs) == CellSize()
    words, values = ["cat", "dog", "fox", "hen", "unicorn"], np.ones((5, 3))
    values[0, 0] = np.nan
    space = Space(words[:4], form(np.eye(4, 50, dtype=np.float32)))
    space.save(tmp_path / "space")
    shared_words(Ratings(words, [*"abc"], values), {"s": space}).save(tmp_path / "alignment.json")
    assert CellSize.of(*inputs) == CellSize(words=4, attributes=3, patterns=2, dim=dim)


def test_an_encoder_gets_room_for_its_weights_in_float32():
    job = Request(4000, 60)
    bert, llama = (with_encoder(job, n) for n in (110_000_000, 8_000_000_000))
    assert (bert.mem_mb < 5000, bert.minutes) == (True, 60)
    assert llama.mem_mb > job.mem_mb + 4 * 8000
    assert llama.minutes > 10 * 60
