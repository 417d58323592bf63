"""One module per family of formats. Each turns a `Content` into marked UTF-8 text."""
