"""How a model was trained."""

from lexprobe.report.prose.counts import WINDOW_WEIGHTS, describe_counts
from lexprobe.report.wording import by_its_settings, counted
from lexprobe.study.fields import SKEW
from lexprobe.study.models import CountSettings, GloveSettings, SgnsSettings
from lexprobe.study.settings import Method

REFERENCES = {
    "Blei et al., 2003": "Blei, D. M., Ng, A. Y., & Jordan, M. I. (2003). Latent Dirichlet "
    "allocation. Journal of Machine Learning Research, 3, 993–1022.",
    "Hyvärinen, 1999": "Hyvärinen, A. (1999). Fast and robust fixed-point algorithms for "
    "independent component analysis. IEEE Transactions on Neural Networks, 10, 626–634.",
    "Lee, 1999": "Lee, L. (1999). Measures of distributional similarity. Proceedings of ACL, "
    "25–32.",
    "Mikolov et al., 2013": "Mikolov, T., Sutskever, I., Chen, K., Corrado, G., & Dean, J. (2013). "
    "Distributed representations of words and phrases and their compositionality. Advances in "
    "Neural Information Processing Systems, 26, 3111–3119.",
    "Pennington et al., 2014": "Pennington, J., Socher, R., & Manning, C. D. (2014). GloVe: Global "
    "vectors for word representation. Proceedings of EMNLP, 1532–1543.",
    "Řehůřek & Sojka, 2010": "Řehůřek, R., & Sojka, P. (2010). Software framework for topic "
    "modelling with large corpora. Proceedings of the LREC Workshop on New Challenges for NLP "
    "Frameworks, 45–50.",
}
MEASURES = {
    "cosine": "",
    "euclidean": "; words were compared by their Euclidean distance",
    "lin": "; words were compared by Lin’s measure (Lin, 1998)",
    "kl": f"; words were compared by their skew divergence (Lee, 1999; α = {SKEW}), averaged over "
    "both directions",
}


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
            return f"{describe_counts(model)}, {_reduction(model)}{MEASURES[model.similarity]}"
        case _:
            return by_its_settings(model)
    window = counted(model.window, "word")
    size = f"{counted(model.dim, 'dimension')} and a window of {window} on each side"
    return f"{text}, {size}{MEASURES[model.similarity]}"


def _reduction(model: CountSettings) -> str:
    to = f"reduced to {counted(model.dim, 'dimension')} by"
    most = f"at most {counted(model.iterations, 'iteration')}"
    nonzeros = counted(min(model.nonzeros, model.dim), "entry", "entries")
    return {
        "none": "not reduced",
        "svd": f"{to} truncated SVD, with singular values raised to {model.exponent:g}",
        "random": f"{to} random indexing, with {nonzeros} other than 0 in each index vector",
        "nmf": f"{to} non-negative matrix factorisation (squared error, an NNDSVD start, {most})",
        "ica": f"{to} truncated SVD and then FastICA (Hyvärinen, 1999; {most})",
        "lda": f"{to} latent Dirichlet allocation (Blei et al., 2003; the posterior mode, with "
        f"{model.alpha:g} added to topic counts and {model.beta:g} to term counts, {most})",
    }[model.reduction]
