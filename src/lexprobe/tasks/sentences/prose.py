"""The methods of the entries of `composition` on benchmarks of sentences."""

from lexprobe.report.wording import counted
from lexprobe.study.autoencoder import AutoencoderSettings
from lexprobe.study.composition import WeightedSettings
from lexprobe.study.study import Study

REFERENCES = {
    "Socher et al., 2011": "Socher, R., Huang, E. H., Pennington, J., Ng, A. Y., & Manning, C. D. "
    "(2011). Dynamic pooling and unfolding recursive autoencoders for paraphrase detection. "
    "Advances in Neural Information Processing Systems, 24.",
}


def methods(study: Study) -> list[str]:
    paragraphs = []
    for name, settings in study.composition.items():
        if isinstance(settings, AutoencoderSettings):
            paragraphs.append(_autoencoder(name, settings))
        elif isinstance(settings, WeightedSettings) and settings.weights is None:
            paragraphs.append(
                f"In a sentence, {name} gives a word with the relative frequency p the weight "
                "a / (a + p) (Arora et al., 2017), with a chosen on the training pairs."
            )
    return paragraphs


def _autoencoder(name: str, settings: AutoencoderSettings) -> str:
    source = "the task's training pairs"
    if settings.train_on == "corpus":
        source = f"the space's corpus where that is parsed, and otherwise of {source}"
    training = (
        f"It was trained by Adam for {counted(settings.epochs, 'epoch')} on up to "
        f"{counted(settings.sentences, 'sentence')} of {source}."
        if settings.epochs
        else "It was not trained, so each node is about the mean of its two children."
    )
    return (
        f"The model {name} is an unfolding recursive autoencoder (Socher et al., 2011) with nodes "
        f"of length 1. Its binary trees come from dependency parses by {settings.parser}, in which "
        "each head joins its nearest dependents first. Word vectors of over "
        f"{settings.max_dim:,} dimensions were projected at random to that many. {training} The "
        "distances between all nodes of two sentences were pooled by their minimum to "
        f"{settings.pool} by {settings.pool} cells, which the classifier or regression read "
        "beside the mean distance and the cosine of the two roots."
    )
