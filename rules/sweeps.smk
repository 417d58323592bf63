# sweeps
