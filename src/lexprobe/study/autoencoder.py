"""Settings of the unfolding recursive autoencoder, a `kind` under `composition:`."""

from typing import Literal

from pydantic import Field

from lexprobe.study.fields import Seed
from lexprobe.study.settings import Settings


class AutoencoderSettings(Settings):
    """Socher et al.'s (2011) unfolding recursive autoencoder, for benchmarks of sentences."""

    kind: Literal["autoencoder"] = "autoencoder"
    parser: str = Field("en_core_web_sm", min_length=1)
    """The spaCy pipeline that parses the benchmarks' sentences."""
    train_on: Literal["corpus", "task"] = "corpus"
    """Whose sentences to train on. A space without a parsed corpus always takes the task's
    training items."""
    sentences: int = Field(40_000, ge=1, le=10_000_000)
    """The most sentences to train on, drawn at random."""
    max_words: int = Field(40, ge=2, le=200)
    """Longer sentences are not trained on, since their cost can grow with the square."""
    epochs: int = Field(5, ge=0, le=1000)
    """Passes over the training sentences. With 0, a node is about the mean of its two children."""
    learning_rate: float = Field(0.003, gt=0, le=1)
    """Adam's step size at the start. It falls linearly to zero."""
    weight_decay: float = Field(1e-5, ge=0, le=1)
    """The L2 penalty on the encoder's and the decoder's weights."""
    max_dim: int = Field(300, ge=2, le=2000)
    """Wider vectors, such as unreduced counts, are first projected at random to this width."""
    pool: int = Field(15, ge=1, le=30)
    """Rows and columns of the pooled matrix of distances that the classifier reads."""
    seed: Seed = 1
    """Seed of every random choice."""
