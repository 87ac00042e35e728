"""Fuzzing of the parsers. docs/checking.md says how to run it."""
