"""Benchmarks of phrases and sentences. A file of test items is listed after those to train on."""

from lexprobe.data.dataset import Commit, benchmark

_CLARKE = Commit("daoudclarke/ldacomposition", "3a3d53b423f5d64fb199d09e2319f8133122489b")
_MEYER = Commit("francois-meyer/lexical-ambiguity-dms", "118f90095c8f46beec0570d88fd8cd1f9b62b003")
_SICK = Commit("brmson/dataset-sts", "e1d3375f5b3bc24f21aa4e46f96eb379e9fc1081")
_MSRP = Commit("wasiahmad/paraphrase_identification", "88b208d0d094ab945d2401d9393531be1fec0076")

# fmt: off
DATASETS = {
    "mitchell_lapata_2008": benchmark(
        tasks=("phrases",),
        description="120 subject-verb phrases, each rated against a landmark verb",
        files=(_MEYER.file("code/evaluation/ML2008.txt", 150_960,
                           "37cdf7e426dd8337caf4931c5d8ceba79a75614d0c881ed1e81944eb7b71f553"),),
        publisher="http://homepages.inf.ed.ac.uk/s0453356/",
        terms="None stated",
        citation="Mitchell, J., & Lapata, M. (2008). Vector-based models of semantic composition. "
        "Proceedings of ACL, 236–244.",
    ),
    "mitchell_lapata_2010": benchmark(
        tasks=("phrases",),
        description="324 pairs of adjective-noun, noun-noun and verb-object phrases",
        files=(_CLARKE.file("data/mitchell-lapata.txt", 351_928,
                            "dfe02577b0aa0b85a2c9d26e94d224d52d10e32fafa467dbc4f4c65f9d089800"),),
        publisher="http://homepages.inf.ed.ac.uk/s0453356/",
        terms="None stated",
        citation="Mitchell, J., & Lapata, M. (2010). Composition in distributional models of "
        "semantics. Cognitive Science, 34, 1388–1429.",
    ),
    "grefenstette_sadrzadeh_2011": benchmark(
        tasks=("phrases",),
        description="199 subject-verb-object phrases, each rated against a landmark verb",
        files=(_MEYER.file("code/evaluation/GS2011data.txt", 117_556,
                           "e733f60f0a10d9bd6feabe76470445f8baf2aa2c07e804eac9ea26cf8537e961"),),
        publisher="http://compling.eecs.qmul.ac.uk/wp-content/uploads/2015/07/GS2011data.txt",
        terms="None stated",
        citation="Grefenstette, E., & Sadrzadeh, M. (2011). Experimental support for a categorical "
        "compositional distributional model of meaning. Proceedings of EMNLP.",
    ),
    "sick": benchmark(
        tasks=("relatedness", "entailment"),
        description="9,927 sentence pairs with relatedness and entailment; 4,927 are test items",
        files=(
            _SICK.file("data/sts/sick2014/SICK_train.txt", 506_243,
                       "266cf8047149bd1d68138dd30439f3122bff30069740ac6705bb6197d9f1b48e"),
            _SICK.file("data/sts/sick2014/SICK_trial.txt", 57_225,
                       "5a88cfb62f8c6bd2a3cce0f2421ba2cb8c2be5ab4a800f6f01e2c64aafb7db56"),
            _SICK.file("data/sts/sick2014/SICK_test_annotated.txt", 559_979,
                       "2b8aa806658d6fc23c6824c83776c2d4fee7556000817b5ec0f982861413b7d0"),
        ),
        publisher="https://alt.qcri.org/semeval2014/task1/",
        terms="CC BY-NC-SA 3.0",
        citation="Marelli, M., Menini, S., Baroni, M., Bentivogli, L., Bernardi, R., & "
        "Zamparelli, R. (2014). A SICK cure for the evaluation of compositional distributional "
        "semantic models. Proceedings of LREC, 216–223.",
    ),
    "msrp": benchmark(
        tasks=("paraphrase",),
        description="5,801 sentence pairs that are paraphrases or not; 1,725 are test items",
        files=(
            _MSRP.file("dataset/msr-paraphrase-corpus/msr_paraphrase_train.txt", 1_022_669,
                       "61a88818ec384d8465297dda1883b469f1b22d442ab90183d13e06233b180591"),
            _MSRP.file("dataset/msr-paraphrase-corpus/msr_paraphrase_test.txt", 431_156,
                       "0360d0d3427a0ae14882e2b3a799df0fab6cb5203d5e8ee481949283da62acb6"),
        ),
        publisher="https://www.microsoft.com/en-us/download/details.aspx?id=52398",
        terms="Microsoft Research Shared Source License: non-commercial use, under the same terms",
        citation="Dolan, W. B., & Brockett, C. (2005). Automatically constructing a corpus of "
        "sentential paraphrases. Proceedings of the Third International Workshop on "
        "Paraphrasing.",
    ),
}
# fmt: on
