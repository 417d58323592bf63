# The design space of Baroni and Boleda's lecture, on 10M parsed tokens of Wikipedia.
# `make lecture` installs spaCy and runs it. docs/lecture-study.md gives the results.
name: lecture

corpora:
  wiki: {dataset: corpora/enwiki, annotate: en_core_web_sm, max_tokens: 10000000, form: lemma, min_count: 10}

models:
  # The lecture's comparison: window, dependency-filtered and dependency-linked, by local MI.
  direct: {kind: count, window: 5, weighting: lmi, reduction: none, sweep: {context: [content, filtered, linked]}}

  # Parameter hell: 48 spaces from 4 counts and 24 SVDs.
  grid:
    kind: count
    window: 2
    sweep:
      context: [window, pos, filtered, linked]
      weighting: [log, ppmi, lmi]
      dim: [100, 300]
      exponent: [0.5, 1]

  # Each of the rest changes one thing in `ppmi`.
  ppmi: {kind: count, window: 2, dim: 100}
  wide: {kind: count, window: 30, dim: 100}
  decaying: {kind: count, window: 10, window_weight: linear, dim: 100}
  left: {kind: count, window: 2, side: left, dim: 100}
  shifted: {kind: count, window: 2, shift: 5, dim: 100}
  raw: {kind: count, window: 2, weighting: raw, dim: 100}
  pmi: {kind: count, window: 2, weighting: pmi, smoothing: 0.75, dim: 100}
  llr: {kind: count, window: 2, weighting: llr, dim: 100}
  tfidf: {kind: count, window: 2, weighting: tfidf, dim: 100}
  sparse: {kind: count, window: 2, reduction: none}
  lin: {kind: count, window: 2, reduction: none, similarity: lin}
  euclidean: {kind: count, window: 2, dim: 100, similarity: euclidean}
  random: {kind: count, window: 2, reduction: random, dim: 1000}
  nmf: {kind: count, window: 2, reduction: nmf, dim: 100}
  ica: {kind: count, window: 2, reduction: ica, dim: 100}

  lsa: {kind: count, context: documents, weighting: logentropy, dim: 100}
  lda: {kind: count, context: documents, weighting: raw, reduction: lda, dim: 100, similarity: kl}
  sgns: {kind: sgns, window: 5, dim: 100}

benchmarks:
  rg65: {dataset: rg65}
  men: {dataset: men}
  simlex999: {dataset: simlex999}
  wordsim353: {dataset: wordsim353}
  choice: {dataset: bless_coordinates}  # add TOEFL as {path: toefl.qst}, if you have it
  priming: {dataset: spp}
  analogy: {dataset: google_analogy}
  bless: {dataset: bless}
  ap: {dataset: categorisation/ap}
  battig: {dataset: categorisation/battig}
  esslli: {dataset: categorisation/esslli}

learners:
  ridge: {kind: ridge}

ratings:
  binder: {dataset: binder}

analysis: {controls: false, permutations: 0}
