# What do images add to text? Photographs, stamps and emoji beside 10M tokens of Wikipedia.
# docs/grounding.md says what to install, and gives the results.
name: multimodal

corpora:
  wiki: {dataset: corpora/enwiki, form: lemma, max_tokens: 10000000, min_count: 15}

models:
  ppmi: {kind: count, dim: 200, window: 5}
  contexts: {kind: count, window: 2, reduction: none}  # what the topic models are made from

vectors:
  sift:
    images:
      dataset: &pictures [images, tuxpaint, openmoji]
      compounds: false
      size: 64  # CIFAR's photographs have 32 pixels
      patch: 16
      step: 4
  dino:
    images: {dataset: *pictures, compounds: false, per_word: 3, encoder: facebook/dinov2-small, size: 112}
  norms: {norms: {dataset: mcrae}}

  ppmi+sift: {fuse: {text: wiki/ppmi, visual: sift}}
  ppmi+dino: {fuse: {text: wiki/ppmi, visual: dino}}
  ppmi+norms: {fuse: {text: wiki/ppmi, visual: norms}}
  svd+sift: {fuse: {text: wiki/ppmi, visual: sift, method: svd, dim: 200}}
  topics+sift: {fuse: {text: wiki/contexts, visual: sift, method: topics, dim: 50}}
  topics: {fuse: {text: wiki/contexts, visual: sift, method: topics, dim: 50, weight: 0}}

learners:
  ridge: {kind: ridge}

ratings:
  binder: {dataset: binder}
  lancaster: {dataset: lancaster}

benchmarks:
  men: {dataset: men}
  colour: {dataset: mcrae_colours}
  colour_phrases: {dataset: colour_phrases}

grounding:
  sift: {text: wiki/ppmi, visual: sift}
  dino: {text: wiki/ppmi, visual: dino}
  norms: {text: wiki/ppmi, visual: norms}

analysis: {controls: false, permutations: 0}
