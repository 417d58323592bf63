# Phrases and sentences, composed in spaces of 10M tokens of Wikipedia. It needs the `spacy` extra.
# docs/composition.md and docs/sentences.md describe the models and the tasks.
name: composition

corpora:
  wiki: {dataset: corpora/enwiki, max_tokens: 10000000, annotate: en_core_web_sm, form: lemma, min_count: 10}

models:
  svd: {kind: count, window: 5, dim: 100}
  sgns: {kind: sgns, window: 5, dim: 100}
  sparse: {kind: count, window: 5, reduction: none}  # no negative numbers, which suits multiplying

composition:
  additive: {kind: additive}
  multiplicative: {kind: multiplicative}
  weighted: {kind: weighted}
  lexical_function: {kind: lexical_function}
  autoencoder: {kind: autoencoder, max_dim: 100}  # `sparse` is cut to the others' width
  untrained: {kind: autoencoder, max_dim: 100, epochs: 0}  # its trees and pooling alone

benchmarks:
  mitchell_lapata_2010: {dataset: mitchell_lapata_2010}
  mitchell_lapata_2008: {dataset: mitchell_lapata_2008}
  grefenstette_sadrzadeh_2011: {dataset: grefenstette_sadrzadeh_2011}
  held_out: {kind: held_out, corpus: wiki}
  attested: {kind: acceptability, corpus: wiki}
  sick: {dataset: sick}
  sick_entailment: {dataset: sick, kind: entailment}
  msrp: {dataset: msrp}

ratings: {}
