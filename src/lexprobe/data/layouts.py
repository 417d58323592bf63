"""What the columns of published norms mean. A copy is known by its header, however it was saved."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from lexprobe.data.table import Table, key

# Table 2 of Utsumi (2018).
BINDER_DOMAINS = {
    domain: attributes.split()
    for domain, attributes in {
        "Vision": "Vision Bright Dark Color Pattern Large Small Motion Biomotion Fast Slow Shape "
        "Complexity Face Body",
        "Somatic": "Touch Temperature Texture Weight Pain",
        "Audition": "Audition Loud Low High Sound Music Speech",
        "Gustation": "Taste",
        "Olfaction": "Smell",
        "Motor": "Head UpperLimb LowerLimb Practice",
        "Spatial": "Landmark Path Scene Near Toward Away Number",
        "Temporal": "Time Duration Long Short",
        "Causal": "Caused Consequential",
        "Social": "Social Human Communication Self",
        "Cognition": "Cognition",
        "Emotion": "Benefit Harm Pleasant Unpleasant Happy Sad Angry Disgusted Fearful Surprised",
        "Drive": "Drive Needs",
        "Attention": "Attention Arousal",
    }.items()
}
_SENSES = ["Auditory", "Gustatory", "Haptic", "Interoceptive", "Olfactory", "Visual"]
_EFFECTORS = ["Foot", "Hand", "Head", "Mouth", "Torso"]


@dataclass(frozen=True)
class Layout:
    """`attributes` maps columns to the names that results use; `other` matches the keys of the
    columns that are never attributes. The header holds one of `marks`, or most of a long list of
    attributes. `hints` are names that other tables use too. `defaults` are ratings settings.
    """

    dataset: str | None = None
    attributes: Mapping[str, str] = field(default_factory=dict)
    other: str = "(?!)"
    marks: tuple[str, ...] = ()
    hints: tuple[str, ...] = ()
    defaults: Mapping[str, str | int] = field(default_factory=dict)
    domains: Mapping[str, list[str]] | None = None
    domain_column: str | None = None
    word_class_codes: Mapping[str, str] = field(default_factory=dict)
    absent_is_zero: bool = False

    def describes(self, table: Table) -> bool:
        found = len(table.named(*self.attributes))
        is_marked = bool(table.named(*(self.marks or self.attributes)))
        return found > 32 or (found > 0 and (is_marked or self._is_hinted(table, found)))

    def _is_hinted(self, table: Table, n_attributes: int) -> bool:
        """Two hints, or one beside several attributes, and no numbers under any other name."""
        if len(table.named(*self.hints)) < (1 if n_attributes >= 5 else 2):
            return False
        known = {"", *self.names_by_key()}
        return all(c.key in known or self.is_other(c.key) for c in table.columns if c.is_numeric)

    def is_other(self, column_key: str) -> bool:
        return re.fullmatch(self.other, column_key) is not None

    def names_by_key(self) -> dict[str, str]:
        return {key(column): name for column, name in self.attributes.items()}


LAYOUTS = [
    Layout(
        "binder",
        {name: name for names in BINDER_DOMAINS.values() for name in names},
        other="no|wc|n|meanr|len|freq|l10freq|orthf?|n[123]f|img|type|supercategory",
        marks=(
            *("WC", "Mean R", "L10 FREQ", "Orth", "Orth_F", "N1_F", "N2_F", "N3_F"),
            *("Super Category", "Kmeans28 Category", "Biomotion"),
        ),
        hints=("LEN", "FREQ", "IMG"),
        defaults={"cluster": "Kmeans28 Category", "word_class": "WC"},
        domains=BINDER_DOMAINS,
        word_class_codes={"1": "noun", "2": "verb", "3": "adjective"},
    ),
    Layout(
        "lancaster_sample",
        {sense: sense for sense in _SENSES},
        other="maxperceptual|minkowski3perceptual|exclusivity",
        marks=("Minkowski3_perceptual",),
        defaults={"category": "Dominant"},
    ),
    Layout(
        "lancaster",
        {f"ENGLISH_{sense}_MEAN": sense for sense in _SENSES}
        | {f"ENGLISH_{effector}_ACTION_MEAN": effector for effector in _EFFECTORS},
        other="concepticon.*|english(perceptual|action|sensorimotor).*|lineinsource",
        defaults={"word": "ENGLISH", "category": "ENGLISH_SENSORIMOTOR_DOMINANT"},
        domains={"Perception": _SENSES, "Action": _EFFECTORS},
    ),
    Layout(
        "glasgow",
        {
            "AROU M": "Arousal",
            "VAL M": "Valence",
            "DOM M": "Dominance",
            "CNC M": "Concreteness",
            "IMAG M": "Imageability",
            "FAM M": "Familiarity",
            "AOA M": "AgeOfAcquisition",
            "SIZE M": "Size",
            "GEND M": "Gender",
        },
        other="length",
        marks=("AROU M", "CNC M", "GEND M"),
    ),
    Layout(
        "warriner",
        {"V.Mean.Sum": "Valence", "A.Mean.Sum": "Arousal", "D.Mean.Sum": "Dominance"},
        other="[vad](mean|sd|rat)(sum|[mfyolh])",
    ),
    Layout(
        "brysbaert_concreteness",
        {"Conc.M": "Concreteness"},
        other="bigram|concsd|unknown|total|percentknown|subtlex",
        marks=("Conc.SD", "Percent_known", "Bigram"),
        defaults={"word_class": "Dom_Pos"},
    ),
    Layout(
        "mcrae",
        {"Prod_Freq": "Prod_Freq"},
        other=".*",
        marks=("BR_Label", "WB_Label"),
        defaults={"word": "Concept", "names_from": "Feature", "min_words": 10},
        domain_column="BR_Label",
        absent_is_zero=True,
    ),
]


def recognise(table: Table) -> Layout:
    """The published layout that the table has, or one that says nothing."""
    return next((layout for layout in LAYOUTS if layout.describes(table)), Layout())
