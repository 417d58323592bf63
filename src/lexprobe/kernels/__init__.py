"""What compiled kernels are built from: Numba, vector registers, tiles and random numbers."""
