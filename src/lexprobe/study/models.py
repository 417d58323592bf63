"""Settings of the models that turn a corpus into a space."""

import pkgutil
from collections.abc import Callable
from typing import Annotated, Any, Literal, Self

from pydantic import Field

from lexprobe.study.contexts import Contexts, ContextSettings, WindowSettings, WindowWeight
from lexprobe.study.fields import Seed
from lexprobe.study.reductions import FOR_WEIGHTS, FROM_SVD, TRAINERS, Measure, ReductionSettings
from lexprobe.study.weightings import WeightingSettings


class BaseModelSettings(WindowSettings):
    dim: int = Field(300, ge=1, le=10_000)
    """Dimensions of each vector."""
    seed: Seed = 1
    """Seed of every random choice."""
    similarity: Measure = "cosine"
    """How neighbours and benchmarks compare two words: `cosine`, `euclidean` distance, Lin's
    measure (`lin`), or a smoothed Kullback-Leibler divergence (`kl`). The last two need vectors
    without negative numbers."""

    def check(self) -> None:
        super().check()
        if self.similarity in FOR_WEIGHTS and (cause := self.why_signed()):
            raise ValueError(
                f"similarity: {self.similarity} needs vectors without negative numbers, and "
                f"{cause} gives some. Use cosine or euclidean, or a count model with `reduction: "
                "none` or nmf and any weighting but pmi."
            )

    def why_signed(self) -> str | None:
        """What gives the vectors negative numbers, or None if they have none."""
        return "this kind of model"

    def covers_vocabulary(self) -> bool:
        """Whether every word that shares a window with another gets a vector."""
        return True

    def is_in_paper(self) -> bool:
        """Whether this is one of the three models that Utsumi (2018) makes claims about."""
        return True

    def counting(self) -> Contexts | None:
        """The counts that the model is trained on, or None if it reads the tokens itself."""
        return None

    def contexts(self) -> Contexts | None:
        """The contexts that the model counts, whether or not it stores their matrix."""
        return self.counting()

    def is_serial(self) -> bool:
        """Whether the training can use one thread only."""
        return False

    def base(self) -> Self:
        """The costly part. `spaces.train.derive_space` quickly makes this space from that one.

        Models with equal bases share one training.
        """
        return self.model_copy(update={"similarity": "cosine"})

    def derivation(self) -> Callable[..., Any] | None:
        """What turns the vectors of `base()` into this model's, if they differ."""
        return None


class SgnsSettings(BaseModelSettings):
    """Skip-gram with negative sampling."""

    implementation = "lexprobe.spaces.embeddings.sgns:train_sgns"

    kind: Literal["sgns"] = "sgns"
    epochs: int = Field(5, ge=1)
    """Passes over the corpus."""
    negatives: int = Field(5, ge=1, le=100)
    """Negative samples per context word."""
    subsample: float = Field(1e-4, ge=0, lt=1)
    """Words with a larger share of the corpus than this are thinned out; 0 keeps them all."""
    learning_rate: float = Field(0.025, gt=0)
    """Step size at the start. It falls linearly to nearly zero."""
    engine: Literal["lexprobe", "gensim"] = "lexprobe"
    """`gensim` trains with gensim's Word2Vec, on one thread so that runs repeat."""

    def is_serial(self) -> bool:
        return self.engine == "gensim"

    def locate(self) -> str:
        if self.engine == "gensim":
            return "lexprobe.spaces.embeddings.sgns_gensim:train_with_gensim"
        return self.implementation


class GloveSettings(BaseModelSettings):
    """GloVe: weighted least squares on log counts."""

    implementation = "lexprobe.spaces.embeddings.glove:train_glove"

    kind: Literal["glove"] = "glove"
    epochs: int = Field(15, ge=1)
    """Passes over the co-occurrence counts."""
    x_max: float = Field(10, gt=0)
    """Counts from here up get full weight in the loss."""
    alpha: float = Field(0.75, ge=0)
    """Exponent of the weight of smaller counts."""
    learning_rate: float = Field(0.05, gt=0)
    """AdaGrad's step size."""
    window_weight: WindowWeight = "harmonic"
    """A context word at distance d counts 1/d (`harmonic`), 1 (`flat`), or
    (window − d + 1)/window (`linear`)."""

    def counting(self) -> Contexts:
        return Contexts(size=self.window, weight=self.window_weight)


class CountSettings(ReductionSettings, WeightingSettings, ContextSettings, BaseModelSettings):
    """Co-occurrence counts, weighted and then reduced."""

    kind: Literal["count"] = "count"

    def locate(self) -> str:
        return TRAINERS[self.reduction]

    def counting(self) -> Contexts | None:
        return None if self.reduction == "random" else self.contexts()

    def check(self) -> None:
        if self.reduction == "lda" and self.weighting != "raw":
            raise ValueError(
                f"reduction: lda is a model of counts, not of {self.weighting} weights. "
                "Set `weighting: raw`."
            )
        if self.reduction == "nmf" and not self.non_negative:
            raise ValueError(
                f"reduction: nmf needs a matrix without negative numbers, and weighting: "
                f"{self.weighting} gives some. Use another weighting, such as ppmi."
            )
        if self.reduction == "lda" and self.similarity == "lin":
            raise ValueError(
                "similarity: lin goes by which numbers are zero. With reduction: lda none is, so "
                "every pair would score 1. Use kl, cosine or euclidean."
            )
        super().check()

    def why_signed(self) -> str | None:
        if self.reduction in ("svd", "random", "ica"):
            return f"reduction: {self.reduction}"
        return None if self.non_negative else f"weighting: {self.weighting}"

    def covers_vocabulary(self) -> bool:
        # Some context always has a positive PMI. Shifts and idf can leave nothing of a row, NMF
        # can give it zeros, and random indices can cancel.
        keeps_rows = self.weighting in ("raw", "log", "ppmi") and self.shift == 1
        return self._has_plain_windows() and keeps_rows and self.reduction in ("svd", "lda")

    def is_in_paper(self) -> bool:
        is_ppmi = (self.weighting, self.shift, self.reduction) == ("ppmi", 1, "svd")
        return is_ppmi and self._has_plain_windows()

    def base(self) -> Self:
        if self.reduction not in FROM_SVD:
            return super().base()
        default = type(self).model_fields["iterations"].default
        left_vectors = {"reduction": "svd", "exponent": 0.0, "iterations": default}
        return super().base().model_copy(update=left_vectors)

    def derivation(self) -> Callable[..., Any] | None:
        name = FROM_SVD.get(self.reduction)
        return pkgutil.resolve_name(name) if name else None

    def _has_plain_windows(self) -> bool:
        return self.context == "window" and self.side == "both"


ModelSettings = Annotated[SgnsSettings | GloveSettings | CountSettings, Field(discriminator="kind")]
