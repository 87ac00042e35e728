"""Kills writing commands, and fails their system calls, at seeded points. See docs/checking.md."""
