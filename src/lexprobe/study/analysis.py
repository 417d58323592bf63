"""Settings of the statistics that follow the predictions, and what they are told of a grid."""

from pydantic import Field

from lexprobe.study.fields import Confidence, Seed
from lexprobe.study.settings import Settings


class AnalysisSettings(Settings):
    """Statistics and controls."""

    bootstrap: int = Field(1000, ge=0, le=20_000)
    """Resamples of the words behind every interval; 0 gives no intervals."""
    confidence: Confidence = 0.95
    """Level of every interval."""
    widen_intervals: bool = True
    """Widen intervals by a factor from 1.1 for strong scores to √2 for none, since each word also
    trains the predictions of the others. Without it they are plain percentile intervals."""
    permutations: int = Field(199, ge=0, le=100_000)
    """Shuffles behind the p-values of closed-form learners; 0 gives no p-values. An attribute
    that no shuffle reaches gets more of them if its q-value needs that."""
    controls: bool = True
    """Run the controls and the representational similarity."""
    min_category_size: int = Field(5, ge=2)
    """Smaller categories get no interval and are left out of the within-category control."""
    abstract_categories: tuple[str, ...] = ()
    """Categories whose words are abstract; the others are concrete. Binder's are built in."""
    clusters: int = Field(28, ge=2, le=1000)
    """Clusters that k-means finds in ratings that come without gold clusters."""
    cluster_runs: int = Field(10, ge=1, le=1000)
    """Runs of k-means++ that each entropy is averaged over."""
    seed: Seed = 1
    """Seed of the resamples, shuffles, folds and k-means runs."""


class Design(Settings):
    """What the names in a study's grid stand for, as far as the paper's claims need to know."""

    model_kinds: dict[str, str] = Field(default_factory=dict)
    """`kind` of each trained model, by its name in the tables (with any `~seed=2`)."""
    other_models: tuple[str, ...] = ()
    """The models that the claims leave out: sweeps, and count models other than the paper's."""
    learner_kinds: dict[str, str] = Field(default_factory=dict)
    """`kind` of each learner."""
    corpus_sources: dict[str, str] = Field(default_factory=dict)
    """Each corpus's catalogue `dataset` if it has one, else its `format`."""


class Grid(Settings):
    """One swept model over a study's corpora and seeds."""

    factors: dict[str, list[str]]
    """The values of `corpus` and of each swept key."""
    cells: list[list[str]]
    """For each combination of those, the last changing fastest, its space under each seed."""
