"""One topic model of words and visual words, after Feng and Lapata (2010).

Their documents are illustrated articles. Here each word is a document, made of its contexts and,
if it was seen, of its visual words or features, as in Andrews, Vigliocco and Vinson (2009).
"""

from typing import Any

import numpy as np
from scipy import sparse

from lexprobe.runtime.arrays import Ints
from lexprobe.runtime.errors import UserError
from lexprobe.spaces.pretrained.build import Ingredients
from lexprobe.spaces.pretrained.seen import Seen, fused_words, match_seen
from lexprobe.spaces.reductions.lda import fit_topics
from lexprobe.spaces.space import Space
from lexprobe.spaces.sparse.rows import SparseRows, as_scipy
from lexprobe.study.models import CountSettings
from lexprobe.study.vectors import FusionSettings


def topic_space(given: Ingredients) -> Space:
    assert given.settings.fuse is not None
    text, visual = map(Space.load, given.parts)
    return joint_topics(text, visual, given.settings.fuse, threads=given.threads)


def joint_topics(text: Space, visual: Space, settings: FusionSettings, *, threads: int) -> Space:
    """A word's vector is P(topic | word). One that was not seen has only its contexts to go by."""
    for key, space, fix in [
        ("text", text, "a count model with `reduction: none` and a weighting such as ppmi or raw"),
        ("visual", visual, "a space of visual words or of feature norms"),
    ]:
        if space.lowest < 0:
            raise UserError(
                f"`method: topics` needs counts, and '{getattr(settings, key)}' has negative "
                f"numbers. For `{key}`, name {fix}."
            )
    seen = match_seen(text, visual)
    words, own = fused_words(text, visual, seen, spread=settings.spread)
    if visual.meta.get("root_histograms"):
        seen = seen._replace(vectors=np.square(seen.vectors))
    documents = _documents(words, own, seen, settings.weight)
    own_keys = settings.model_dump(include={"dim", "iterations", "seed"})
    model = CountSettings(reduction="lda", weighting="raw", **own_keys)
    matrix, transposed = SparseRows.from_scipy(documents), SparseRows.from_scipy(documents.T)
    topics = fit_topics(matrix, transposed, model, threads)
    meta = words.meta | topics.facts
    return Space(words.words, np.ascontiguousarray(topics.of_rows), meta, words.counts)


def _documents(text: Space, own: Ints, seen: Seen, weight: float) -> Any:
    """The text's columns and then the visual ones, which are `weight` of a seen word's tokens."""
    contexts = as_scipy(text.matrix.sparse())
    if not weight:
        return contexts
    n_tokens = contexts[own].sum(axis=1) * weight / (1 - weight)
    pictured = sparse.coo_array(seen.vectors * (n_tokens / seen.vectors.sum(axis=1))[:, None])
    shape = len(text.words), seen.vectors.shape[1]
    placed = sparse.csr_array((pictured.data, (own[pictured.row], pictured.col)), shape)
    return sparse.hstack([contexts, placed], format="csr", dtype=np.float32)
