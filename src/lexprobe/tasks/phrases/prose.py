"""The methods of composing phrases."""

from lexprobe.report.wording import values
from lexprobe.study.composition import (
    AdditiveSettings,
    FittedSettings,
    LexicalFunctionSettings,
    WeightedSettings,
    is_fitted,
)
from lexprobe.study.study import Study

REFERENCES = {
    "Baroni & Zamparelli, 2010": "Baroni, M., & Zamparelli, R. (2010). Nouns are vectors, "
    "adjectives are matrices: Representing adjective-noun constructions in semantic space. "
    "Proceedings of EMNLP, 1183–1193.",
    "Grefenstette et al., 2013": "Grefenstette, E., Dinu, G., Zhang, Y., Sadrzadeh, M., & Baroni, "
    "M. (2013). Multi-step regression learning for compositional distributional semantics. "
    "Proceedings of IWCS.",
    "Khodak et al., 2018": "Khodak, M., Saunshi, N., Liang, Y., Ma, T., Stewart, B., & Arora, S. "
    "(2018). A la carte embedding: Cheap but effective induction of semantic feature vectors. "
    "Proceedings of ACL, 12–22.",
    "Mitchell & Lapata, 2010": "Mitchell, J., & Lapata, M. (2010). Composition in distributional "
    "models of semantics. Cognitive Science, 34, 1388–1429.",
}
_PRIORS = {"additive": "a fitted weighted sum", "identity": "the identity", "zero": "zero"}


def uses_observed_phrases(study: Study) -> bool:
    is_held_out = any(one.kind == "held_out" for one in study.benchmarks.values())
    return is_held_out or any(map(is_fitted, study.composition.values()))


def _examples(model: FittedSettings) -> str:
    least = f"{model.min_count} ({model.min_clause_count} for those with a subject)"
    return f"phrases with a count of at least {least}"


def methods(study: Study) -> list[str]:
    found = [
        "Phrases were composed by adding and by multiplying their words' vectors (Mitchell & "
        "Lapata, 2010), with the head word alone as a baseline."
    ]
    if uses_observed_phrases(study):
        found.append(
            "Observed phrases were taken from the dependency parse and counted with their "
            "contexts. They were folded into count spaces, and placed in other spaces by a linear "
            "map from the mean of their contexts' vectors (Khodak et al., 2018). No model was "
            "fitted to a phrase of the benchmark that it was scored on."
        )
    for name, model in study.composition.items():
        if isinstance(model, AdditiveSettings) and model.normalise:
            found.append(f"The model {name} added vectors of length 1.")
        elif isinstance(model, WeightedSettings) and model.weights:
            weights = values(model.weights)
            found.append(f"The model {name} gave dependents and heads the weights {weights}.")
        elif isinstance(model, WeightedSettings):
            found.append(
                f"The model {name} weighted the words of each type of phrase by least squares, "
                f"on {_examples(model)}."
            )
        elif isinstance(model, LexicalFunctionSettings):
            penalty = f"of {model.penalty:g}" if model.penalty else "chosen by leave-one-out error"
            found.append(
                f"The model {name} learnt a matrix for each adjective, modifying noun and verb "
                "(Baroni & Zamparelli, 2010), in two steps for transitive verbs (Grefenstette et "
                f"al., 2013), by ridge regression on {_examples(model)}, with a penalty "
                f"{penalty} that drew it towards {_PRIORS[model.prior]}."
            )
    return found
