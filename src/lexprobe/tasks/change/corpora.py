"""Semantic change from two texts in one call, with all the training that it takes."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from lexprobe.corpus.build import build_store
from lexprobe.runtime.code import source_digest
from lexprobe.runtime.errors import UserError
from lexprobe.runtime.files import META
from lexprobe.runtime.progress import log
from lexprobe.runtime.resume import run_name
from lexprobe.runtime.scratch import scratch_folder
from lexprobe.spaces.space import Space
from lexprobe.spaces.train import origin_of, train_space
from lexprobe.study.change import SIDES, Comparison, check_comparable, controls_of
from lexprobe.study.corpora import CorpusSettings
from lexprobe.study.models import ModelSettings
from lexprobe.tasks.change.measure import Change, measure_change, words_and_anchors
from lexprobe.tasks.change.splits import can_deal, train_control
from lexprobe.tasks.texts.text_units import choose_unit


def compare_corpora(
    a: CorpusSettings,
    b: CorpusSettings,
    model: ModelSettings,
    settings: Comparison,
    work: Path,
    *,
    threads: int,
) -> Change:
    """Trained spaces stay in `work`, where a later call with the same inputs finds them."""
    try:
        check_comparable(a, b, model, settings)
    except ValueError as error:
        raise UserError(str(error)) from None
    work.mkdir(parents=True, exist_ok=True)
    with scratch_folder(work) as scratch:
        stores = [
            build_store(corpus, scratch / side, threads=threads)
            for side, corpus in zip(SIDES, (a, b), strict=True)
        ]
        choose_unit(stores, settings.unit)  # fails before the slow part
        origin = [source_digest(__name__), *(origin_of(store, model) for store in stores)]

        def trained(name: str, train: Callable[..., Space], *more: object) -> Space:
            folder = work / run_name([name, origin, more])
            if not (folder / META).exists():
                log.info("Training on %s", name)
                train(model, folder, threads=threads)
            return Space.load(folder)

        spaces = [
            trained(side, partial(train_space, store))
            for side, store in zip(SIDES, stores, strict=True)
        ]
        words_and_anchors(spaces, settings)  # likewise
        controls = [
            trained(name, partial(train_control, stores, control), control)
            for name, control in controls_of(a, b, settings).items()
            if can_deal(stores, control)
        ]
        return measure_change(stores, spaces, controls, settings, threads=threads)
