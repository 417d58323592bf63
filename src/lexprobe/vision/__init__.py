"""Images as vectors: readers, descriptors, codebooks and encoders."""
