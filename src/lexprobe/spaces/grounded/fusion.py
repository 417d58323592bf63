"""The space of an entry with `fuse`: text and vision side by side, or reduced together."""

import numpy as np
from scipy.linalg import eigh
from sklearn.linear_model import RidgeCV

from lexprobe.runtime.arrays import Float32s, Floats, Ints
from lexprobe.runtime.errors import UserError
from lexprobe.runtime.progress import log
from lexprobe.runtime.threads import serial_libraries
from lexprobe.spaces.matrices import unit_length
from lexprobe.spaces.pretrained.build import Ingredients
from lexprobe.spaces.pretrained.seen import Seen, fused_words, match_seen
from lexprobe.spaces.space import Space
from lexprobe.study.vectors import FusionSettings

PENALTIES = 2.0 ** np.arange(-8, 9)
_ROWS_AT_ONCE = 4096  # in float64, which would double the whole matrix


def fused_space(given: Ingredients) -> Space:
    assert given.settings.fuse is not None
    text, visual = map(Space.load, given.parts)
    return fuse(text, visual, given.settings.fuse)


def fuse(text: Space, visual: Space, settings: FusionSettings) -> Space:
    """Before any SVD, a cosine is `weight` times the visual one plus the rest times the text's."""
    if text.matrix.is_sparse:
        raise UserError(
            f"`method: {settings.method}` needs a dense text space, and '{settings.text}' is "
            "sparse. Give that model a reduction such as `svd`, or use `method: topics`."
        )
    seen = match_seen(text, visual)
    words, own = fused_words(text, visual, seen, spread=settings.spread)
    units = unit_length(np.asarray(words.vectors, np.float32))
    facts: dict[str, float] = {}
    with serial_libraries():
        pictured = _visual_components(seen, settings)
        if len(own) < len(units):
            pictured, facts = _spread(units, own, pictured)
        blocks = [(1 - settings.weight, units), (settings.weight, pictured)]
        vectors = np.hstack([np.float32(share**0.5) * block for share, block in blocks if share])
        if settings.method == "svd":
            vectors = components(vectors, settings.dim)
            if vectors.shape[1] < settings.dim:
                raise UserError(
                    f"The joint matrix of '{settings.text}' and '{settings.visual}' has only "
                    f"{vectors.shape[1]} dimensions. Lower `dim` from {settings.dim}."
                )
    return Space(words.words, vectors, words.meta | facts, words.counts)


def _spread(text: Float32s, own: Ints, visual: Float32s) -> tuple[Float32s, dict[str, float]]:
    """Unit visual vectors for all rows of `text`, of which the rows `own` keep `visual`.

    The others are predicted by ridge regression, whose penalty is chosen by leaving one out.
    `spread_r2` is the share of the seen words' visual variance that it then predicts.
    """
    ridge = RidgeCV(PENALTIES).fit(text[own].astype(np.float64), visual.astype(np.float64))
    # Without the visual mean, towards which a large penalty would turn every word.
    weights = ridge.coef_.reshape(-1, text.shape[1]).T.astype(np.float32)
    predicted = unit_length(text @ weights - text[own].mean(axis=0) @ weights)
    predicted[own] = visual
    r2 = 1 + float(ridge.best_score_ / visual.var(axis=0).mean())
    log.info("Vision is spread from %d words to %d, with R² %.3f.", len(own), len(text), r2)
    return predicted, {"spread_penalty": float(ridge.alpha_), "spread_r2": round(r2, 6)}


def components(matrix: Float32s, dim: int) -> Float32s:
    """UΣ of the truncated SVD, with fewer than `dim` columns if the rank is lower."""
    is_tall = len(matrix) >= matrix.shape[1]
    tall = matrix if is_tall else matrix.T
    blocks = np.split(tall, range(_ROWS_AT_ONCE, len(tall), _ROWS_AT_ONCE))
    gram = np.zeros((tall.shape[1],) * 2)
    for block in blocks:
        exact: Floats = block.astype(np.float64)
        gram += exact.T @ exact
    squares, axes = eigh(gram, subset_by_index=(max(0, len(gram) - dim), len(gram) - 1))
    kept = np.flatnonzero(squares > 1e-10 * max(squares[-1], 1))[::-1]
    if is_tall:
        return np.asarray(matrix @ axes[:, kept].astype(np.float32), np.float32)
    return np.asarray(axes[:, kept] * np.sqrt(squares[kept]), np.float32)


def _visual_components(seen: Seen, settings: FusionSettings) -> Float32s:
    """Centred, since all histograms are much alike and would add the same to every cosine."""
    units = unit_length(seen.vectors)
    reduced = components(units - units.mean(axis=0), settings.visual_dim)
    if not reduced.size:
        raise UserError(f"All words of '{settings.visual}' have one vector. Check its images.")
    return unit_length(reduced)
