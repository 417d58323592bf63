"""Settings of the models that turn a corpus into a space."""

import pkgutil
from collections.abc import Callable, Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import Field, SerializerFunctionWrapHandler, model_serializer, model_validator

from lexprobe.study.contexts import Contexts, ContextSettings, WindowSettings, WindowWeight
from lexprobe.study.fields import FOR_WEIGHTS, Measure, Seed, unread_keys
from lexprobe.study.sweep import Sweepable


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
        return self.with_defaults(["similarity"])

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


Reduction = Literal["none", "svd", "random", "nmf", "ica", "lda"]
TRAINERS = {
    "none": "lexprobe.spaces.counts.weighted_matrix:train_unreduced",
    "svd": "lexprobe.spaces.reductions.svd:train_svd",
    "random": "lexprobe.spaces.reductions.random_indexing:train_random_indexing",
    "nmf": "lexprobe.spaces.reductions.nmf:train_nmf",
    "ica": "lexprobe.spaces.reductions.ica:train_ica",
    "lda": "lexprobe.spaces.reductions.lda:train_lda",
}
FROM_SVD = {
    "svd": "lexprobe.spaces.reductions.svd:scale_by_values",
    "ica": "lexprobe.spaces.reductions.ica:unmix",
}
"""What makes a model's vectors from the left singular vectors. Each is in its trainer's module."""
_REDUCTIONS_OF_KEY = {
    "dim": ("svd", "random", "nmf", "ica", "lda"),
    "exponent": ("svd",),
    "nonzeros": ("random",),
    "iterations": ("nmf", "ica", "lda"),
    "alpha": ("lda",),
    "beta": ("lda",),
}


class ReductionSettings(Sweepable):
    """The keys of a count model that say how its matrix becomes vectors."""

    reduction: Reduction = "svd"
    """`none` keeps the sparse matrix. The others give `dim` dimensions: truncated singular value
    decomposition (`svd`), `random` indexing, non-negative matrix factorisation (`nmf`),
    independent components (`ica`), or the topics of latent Dirichlet allocation (`lda`)."""
    exponent: float = Field(0.5, ge=0, le=2)
    """With `svd`, vectors are the left singular vectors times the singular values to this power."""
    nonzeros: int = Field(8, ge=1, le=1000)
    """With `random`, how many entries of each context's index vector are not 0; at most `dim`."""
    iterations: int = Field(200, ge=1, le=100_000)
    """The most iterations of `nmf`, `ica` and `lda`. They stop sooner once they have converged."""
    alpha: float = Field(0.1, ge=1e-6, le=1e6)
    """With `lda`, what is added to the count of each topic in each document."""
    beta: float = Field(0.01, ge=1e-6, le=1e6)
    """With `lda`, what is added to the count of each term in each topic."""

    @property
    def folds_in(self) -> bool:
        """Whether `spaces.fold_in` can add rows to the space."""
        return self.reduction != "lda"

    def idle(self) -> Mapping[str, str]:
        return {**super().idle(), **unread_keys(_REDUCTIONS_OF_KEY, "reduction", self.reduction)}


WeightingKind = Literal["raw", "log", "pmi", "ppmi", "lmi", "llr", "tfidf", "logentropy"]
MUTUAL_INFORMATION = ("pmi", "ppmi", "lmi")
_WEIGHTINGS_OF_KEY = {"smoothing": MUTUAL_INFORMATION, "shift": MUTUAL_INFORMATION}


def _hide_default(schema: dict[str, Any]) -> None:
    del schema["default"]


class WeightingSettings(Sweepable):
    """The keys of a count model that say how it weights its counts."""

    weighting: WeightingKind = "ppmi"
    """`raw` counts; `log` of 1 + count; pointwise mutual information, with its negative values
    (`pmi`) or without (`ppmi`); local mutual information (`lmi`); the log-likelihood ratio
    (`llr`); `tfidf`; or `logentropy`."""
    smoothing: float = Field(0.75, gt=0, le=1, json_schema_extra=_hide_default)
    """Exponent on the context frequencies in `pmi`, `ppmi` and `lmi`. By default it is 0.75 for
    `ppmi`, and for the other two it is 1, which is no smoothing."""
    shift: float = Field(1, ge=1, le=1e6)
    """The log of this is taken from the PMI in `pmi`, `ppmi` and `lmi`; 1 takes nothing. It
    plays the part of skip-gram's `negatives`."""

    @model_validator(mode="before")
    @classmethod
    def _smooth_only_ppmi_by_default(cls, given: Any) -> Any:
        """Smoothing lifts the PMI of common contexts, which `lmi` multiplies by large counts."""
        if not isinstance(given, dict) or given.get("weighting") not in ("pmi", "lmi"):
            return given
        is_swept = isinstance(sweep := given.get("sweep"), dict) and "smoothing" in sweep
        return given if is_swept else {"smoothing": 1.0, **given}

    @model_serializer(mode="wrap")
    def _leave_smoothing_to_each_weighting(self, dump: SerializerFunctionWrapHandler) -> Any:
        """In a sweep, and in the resolved study, a value would hold for all the weightings."""
        values = dump(self)
        if "weighting" in self.sweep and "smoothing" not in self.model_fields_set:
            values.pop("smoothing", None)
        return values

    @property
    def non_negative(self) -> bool:
        """Whether no weighted cell can be below zero."""
        return self.weighting != "pmi"

    def idle(self) -> Mapping[str, str]:
        return {**super().idle(), **unread_keys(_WEIGHTINGS_OF_KEY, "weighting", self.weighting)}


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
        left_vectors = {"reduction": "svd", "exponent": 0.0}
        return super().base().with_defaults(["iterations"]).model_copy(update=left_vectors)

    def derivation(self) -> Callable[..., Any] | None:
        name = FROM_SVD.get(self.reduction)
        return pkgutil.resolve_name(name) if name else None

    def _has_plain_windows(self) -> bool:
        return self.context == "window" and self.side == "both"


ModelSettings = Annotated[SgnsSettings | GloveSettings | CountSettings, Field(discriminator="kind")]
