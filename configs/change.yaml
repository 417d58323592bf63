# Semantic change from fiction of about 1810 to 1925 to the OANC, whose first 5M tokens are
# biomedical and government texts. So genre changes as well as time. See docs/uses.md.
name: change

corpora:
  fiction: {dataset: corpora/gutenberg, max_tokens: 5000000, min_count: 20}
  modern: {dataset: corpora/oanc, max_tokens: 5000000, min_count: 20}

models:
  ppmi: {kind: count, dim: 100, window: 5}

change:
  eras:
    corpora: [fiction, modern]
    model: ppmi
    unit: paragraph  # in these files, blank lines part whole books and articles
    words: [cell, culture, mouse, stroke]

ratings: {}
