"""How a matrix of weights becomes vectors, and how vectors are compared."""

from typing import Literal

Measure = Literal["cosine", "euclidean", "lin", "kl"]
FOR_WEIGHTS = ("lin", "kl")
"""The measures that read a vector as weights, which cannot be negative."""
SKEW = 0.99
"""The other word's share in the mixture that `kl` compares a word with."""

Reduction = Literal["none", "svd", "random", "nmf", "ica", "lda"]
TRAINERS: dict[Reduction, str] = {
    "none": "lexprobe.spaces.unreduced:train_unreduced",
    "svd": "lexprobe.spaces.count_model:train_count_model",
    "random": "lexprobe.spaces.random_indexing:train_random_indexing",
    "nmf": "lexprobe.spaces.nmf:train_nmf",
    "ica": "lexprobe.spaces.ica:train_ica",
    "lda": "lexprobe.spaces.lda:train_lda",
}
FROM_SVD: dict[Reduction, str] = {
    "svd": "lexprobe.spaces.count_model:scale_by_values",
    "ica": "lexprobe.spaces.ica:unmix",
}
"""What makes a model's vectors from the left singular vectors."""
