# Utsumi (2018) as published. Put in the paths of your two corpora; docs/paper.md says how to get
# them. Settings that are not given here are ours, because the paper leaves them open.
name: paper

corpora:
  wikipedia:
    path: corpora/enwiki-20160601-pages-articles.xml.bz2
    format: mediawiki  # or wikiextractor, for the output of the tool that the paper used
    form: raw
    min_count: 50
    keep: [joviality]
  coca:
    path: corpora/coca  # the word/lemma/PoS files, or the archives as sold
    format: coca
    form: lemma
    min_count: 30

models:
  sgns: {kind: sgns, dim: 300, window: 10, engine: lexprobe}  # or engine: gensim
  glove: {kind: glove, dim: 300, window: 10}
  ppmi: {kind: count, dim: 300, window: 10, weighting: ppmi, reduction: svd}

learners:
  # The paper's, which report no scaling and whose linear map is B = WM.
  paper_mlp: {kind: mlp, hidden: 150, sharing: none, scaling: raw, standardise_ratings: false}
  paper_lt: {kind: linear, sharing: none, scaling: raw, standardise_ratings: false, intercept: false}
  # Ours, whose scores do not depend on the axes or the units of the vectors.
  mlp: {kind: mlp, hidden: 150, sharing: none}
  lt: {kind: linear, sharing: none}

ratings:
  binder: {dataset: binder}
