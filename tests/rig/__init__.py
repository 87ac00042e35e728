"""Real servers, real judges and the real binary, for the end-to-end tests and the benchmarks."""
