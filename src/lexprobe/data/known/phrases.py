"""Benchmarks of phrases."""

from lexprobe.data.dataset import BenchmarkSet, File, github

_MEYER = "francois-meyer/lexical-ambiguity-dms", "118f90095c8f46beec0570d88fd8cd1f9b62b003"

# fmt: off
DATASETS = {
    "mitchell_lapata_2008": BenchmarkSet(
        kind="benchmark",
        tasks=("phrases",),
        description="120 subject-verb phrases, each rated against a landmark verb",
        folder="mitchell_lapata_2008",
        files=(File(
            "ML2008.txt", 150_960,
            "37cdf7e426dd8337caf4931c5d8ceba79a75614d0c881ed1e81944eb7b71f553",
            (github(*_MEYER, "code/evaluation/ML2008.txt"),),
        ),),
        publisher="http://homepages.inf.ed.ac.uk/s0453356/",
        terms="None stated",
        citation="Mitchell, J., & Lapata, M. (2008). Vector-based models of semantic composition. "
        "Proceedings of ACL, 236–244.",
    ),
    "mitchell_lapata_2010": BenchmarkSet(
        kind="benchmark",
        tasks=("phrases",),
        description="324 pairs of adjective-noun, noun-noun and verb-object phrases",
        folder="mitchell_lapata_2010",
        files=(File(
            "mitchell-lapata.txt", 351_928,
            "dfe02577b0aa0b85a2c9d26e94d224d52d10e32fafa467dbc4f4c65f9d089800",
            (github("daoudclarke/ldacomposition", "3a3d53b423f5d64fb199d09e2319f8133122489b",
                    "data/mitchell-lapata.txt"),),
        ),),
        publisher="http://homepages.inf.ed.ac.uk/s0453356/",
        terms="None stated",
        citation="Mitchell, J., & Lapata, M. (2010). Composition in distributional models of "
        "semantics. Cognitive Science, 34, 1388–1429.",
    ),
    "grefenstette_sadrzadeh_2011": BenchmarkSet(
        kind="benchmark",
        tasks=("phrases",),
        description="199 subject-verb-object phrases, each rated against a landmark verb",
        folder="grefenstette_sadrzadeh_2011",
        files=(File(
            "GS2011data.txt", 117_556,
            "e733f60f0a10d9bd6feabe76470445f8baf2aa2c07e804eac9ea26cf8537e961",
            (github(*_MEYER, "code/evaluation/GS2011data.txt"),),
        ),),
        publisher="http://compling.eecs.qmul.ac.uk/wp-content/uploads/2015/07/GS2011data.txt",
        terms="None stated",
        citation="Grefenstette, E., & Sadrzadeh, M. (2011). Experimental support for a categorical "
        "compositional distributional model of meaning. Proceedings of EMNLP.",
    ),
}
# fmt: on
