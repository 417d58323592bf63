"""How a matrix of weights becomes vectors, and how vectors are compared."""

from collections.abc import Mapping
from typing import Literal

from pydantic import Field

from lexprobe.study.idle import unread_keys
from lexprobe.study.sweep import Sweepable

Measure = Literal["cosine", "euclidean", "lin", "kl"]
FOR_WEIGHTS = ("lin", "kl")
"""The measures that read a vector as weights, which cannot be negative."""
SKEW = 0.99
"""The other word's share in the mixture that `kl` compares a word with."""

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
_READERS_OF_KEY = {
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
        return {**super().idle(), **unread_keys(_READERS_OF_KEY, "reduction", self.reduction)}
