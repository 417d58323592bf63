"""A sparse space's matrix for SciPy, which environments that only open spaces do without."""

from scipy.sparse import csr_array

from lexprobe.spaces.sparse.vectors import SparseVectors


def as_scipy(vectors: SparseVectors) -> csr_array:
    """On the same memory, which may be read-only."""
    return csr_array((vectors.values, vectors.columns, vectors.starts), vectors.shape)
