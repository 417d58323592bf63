"""Settings of the models that turn a corpus into a space."""

from typing import Annotated, Literal, Self

from pydantic import Field

from lexprobe.study.contexts import Contexts, WindowWeight
from lexprobe.study.sweep import Sweepable


class BaseModelSettings(Sweepable):
    dim: int = Field(300, ge=1, le=10_000)
    """Dimensions of each vector."""
    window: int = Field(10, ge=1, le=1000)
    """Context words on each side of a word."""
    seed: int = Field(1, ge=0, lt=2**32)
    """Seed of every random choice."""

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
        return self


class SgnsSettings(BaseModelSettings):
    """Skip-gram with negative sampling."""

    implementation = "lexprobe.spaces.sgns:train_sgns"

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
            return "lexprobe.spaces.sgns_gensim:train_with_gensim"
        return self.implementation


class GloveSettings(BaseModelSettings):
    """GloVe: weighted least squares on log counts."""

    implementation = "lexprobe.spaces.glove:train_glove"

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
    """A context word at distance d counts 1/d (`harmonic`) or 1 (`flat`)."""

    def counting(self) -> Contexts:
        return Contexts(size=self.window, weight=self.window_weight)


class CountSettings(BaseModelSettings):
    """Co-occurrence counts, weighted and then reduced."""

    implementation = "lexprobe.spaces.count_model:train_count_model"

    kind: Literal["count"] = "count"
    weighting: Literal["ppmi"] = "ppmi"
    """Positive pointwise mutual information."""
    smoothing: float = Field(0.75, gt=0, le=1)
    """Exponent on the context frequencies in PMI; 1 is plain PMI."""
    reduction: Literal["svd"] = "svd"
    """Truncated singular value decomposition."""
    exponent: float = Field(0.5, ge=0, le=2)
    """Vectors are the left singular vectors times the singular values to this power."""
    window_weight: WindowWeight = "flat"
    """A context word at distance d counts 1/d (`harmonic`) or 1 (`flat`)."""

    def counting(self) -> Contexts:
        return Contexts(size=self.window, weight=self.window_weight)


ModelSettings = Annotated[SgnsSettings | GloveSettings | CountSettings, Field(discriminator="kind")]
