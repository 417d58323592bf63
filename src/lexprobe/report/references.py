"""The sources of the methods. Those of the data sets are in the catalogue."""

from collections.abc import Mapping

from lexprobe.report.prose import counts, models, vectors

# Each key is how the text cites the work.
REFERENCES = {
    **counts.REFERENCES,
    **models.REFERENCES,
    **vectors.REFERENCES,
    "Arthur & Vassilvitskii, 2007": "Arthur, D., & Vassilvitskii, S. (2007). k-means++: The "
    "advantages of careful seeding. Proceedings of SODA, 1027–1035.",
    "Benjamini & Hochberg, 1995": "Benjamini, Y., & Hochberg, Y. (1995). Controlling the false "
    "discovery rate: A practical and powerful approach to multiple testing. Journal of the Royal "
    "Statistical Society B, 57, 289–300.",
    "Duchi et al., 2011": "Duchi, J., Hazan, E., & Singer, Y. (2011). Adaptive subgradient methods "
    "for online learning and stochastic optimization. Journal of Machine Learning Research, 12, "
    "2121–2159.",
    "Efron, 1979": "Efron, B. (1979). Bootstrap methods: Another look at the jackknife. The Annals "
    "of Statistics, 7, 1–26.",
    "Hoerl & Kennard, 1970": "Hoerl, A. E., & Kennard, R. W. (1970). Ridge regression: Biased "
    "estimation for nonorthogonal problems. Technometrics, 12, 55–67.",
    "Joulani et al., 2015": "Joulani, P., György, A., & Szepesvári, C. (2015). Fast "
    "cross-validation for incremental learning. Proceedings of IJCAI.",
    "Kriegeskorte et al., 2008": "Kriegeskorte, N., Mur, M., & Bandettini, P. (2008). "
    "Representational similarity analysis – connecting the branches of systems neuroscience. "
    "Frontiers in Systems Neuroscience, 2, 4.",
    "Mölder et al., 2021": "Mölder, F., Jablonski, K. P., Letcher, B., et al. (2021). Sustainable "
    "data analysis with Snakemake. F1000Research, 10, 33.",
    "Utsumi, 2018": "Utsumi, A. (2018). A neurobiologically motivated analysis of distributional "
    "semantic models. arXiv:1802.01830.",
}


def cited_in(text: str, known: Mapping[str, str] = REFERENCES) -> list[str]:
    return [reference for citation, reference in known.items() if citation in text]
