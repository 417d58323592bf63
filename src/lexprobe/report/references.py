"""The works behind the spaces, and those that several subjects cite.

Each subject has its own beside its chapter, and those of the data sets are in the catalogue.
"""

import re
from collections.abc import Mapping

from lexprobe.report.prose import counts, models, vectors

# Each key is how the text cites the work.
REFERENCES = {
    **counts.REFERENCES,
    **models.REFERENCES,
    **vectors.REFERENCES,
    "Arora et al., 2017": "Arora, S., Liang, Y., & Ma, T. (2017). A simple but tough-to-beat "
    "baseline for sentence embeddings. Proceedings of ICLR.",
    "Benjamini & Hochberg, 1995": "Benjamini, Y., & Hochberg, Y. (1995). Controlling the false "
    "discovery rate: A practical and powerful approach to multiple testing. Journal of the Royal "
    "Statistical Society B, 57, 289–300.",
    "Mölder et al., 2021": "Mölder, F., Jablonski, K. P., Letcher, B., et al. (2021). Sustainable "
    "data analysis with Snakemake. F1000Research, 10, 33.",
    "Utsumi, 2018": "Utsumi, A. (2018). A neurobiologically motivated analysis of distributional "
    "semantic models. arXiv:1802.01830.",
}


def cited_in(text: str, known: Mapping[str, str]) -> list[str]:
    """The works of `known` that `text` cites, as (Efron, 1979) or as Efron (1979)."""
    text = re.sub(r" \((\d{4})\)", r", \1", text)
    return [reference for citation, reference in known.items() if citation in text]
