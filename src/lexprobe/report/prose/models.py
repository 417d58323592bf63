"""How a model was trained."""

from lexprobe.report.names import counted
from lexprobe.report.prose.phrases import by_its_settings
from lexprobe.study.models import CountSettings, GloveSettings, SgnsSettings
from lexprobe.study.settings import Method

REFERENCES: dict[str, str] = {
    "Bullinaria & Levy, 2007": "Bullinaria, J. A., & Levy, J. P. (2007). Extracting semantic "
    "representations from word co-occurrence statistics: A computational study. Behavior Research "
    "Methods, 39, 510–526.",
    "Mikolov et al., 2013": "Mikolov, T., Sutskever, I., Chen, K., Corrado, G., & Dean, J. (2013). "
    "Distributed representations of words and phrases and their compositionality. Advances in "
    "Neural Information Processing Systems, 26, 3111–3119.",
    "Pennington et al., 2014": "Pennington, J., Socher, R., & Manning, C. D. (2014). GloVe: Global "
    "vectors for word representation. Proceedings of EMNLP, 1532–1543.",
    "Řehůřek & Sojka, 2010": "Řehůřek, R., & Sojka, P. (2010). Software framework for topic "
    "modelling with large corpora. Proceedings of the LREC Workshop on New Challenges for NLP "
    "Frameworks, 45–50.",
}
WINDOW_WEIGHTS = {"flat": "unweighted counts", "harmonic": "counts weighted by 1/distance"}


def describe_model(model: Method) -> str:
    match model:
        case SgnsSettings():
            how = "in batches that share negatives, with smaller steps for the commonest words"
            how = "trained by gensim; Řehůřek & Sojka, 2010" if model.engine == "gensim" else how
            thinning = (
                f"subsampling at {model.subsample:g}" if model.subsample else "no subsampling"
            )
            text = (
                f"skip-gram with negative sampling (Mikolov et al., 2013; {how}), with "
                f"{counted(model.negatives, 'negative')}, {thinning}, "
                f"{counted(model.epochs, 'epoch')}, "
                f"a first learning rate of {model.learning_rate:g}"
            )
        case GloveSettings():
            text = (
                "GloVe (Pennington et al., 2014; one AdaGrad accumulator per vector, word and "
                f"context vectors summed) on {WINDOW_WEIGHTS[model.window_weight]}, with "
                f"x_max = {model.x_max:g}, α = {model.alpha:g}, {counted(model.epochs, 'epoch')}, "
                f"a learning rate of {model.learning_rate:g}"
            )
        case CountSettings():
            text = (
                "positive pointwise mutual information (Bullinaria & Levy, 2007) of "
                f"{WINDOW_WEIGHTS[model.window_weight]}, reduced by truncated SVD, with context "
                f"frequencies raised to {model.smoothing:g}, singular values raised to "
                f"{model.exponent:g}"
            )
        case _:
            return by_its_settings(model)
    window = counted(model.window, "word")
    return f"{text}, {counted(model.dim, 'dimension')} and a window of {window} on each side"
