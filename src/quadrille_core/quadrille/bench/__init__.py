"""Measures the figures in docs/benchmarks.md.

A benchmark is a module here with a `SUMMARY` and `measure(quick) -> Iterator[Figure]`.
"""
