"""Measures unroll beside its peers. docs/speed.md gives the method."""
