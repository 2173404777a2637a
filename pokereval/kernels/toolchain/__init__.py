"""Compiles the kernels' source to machine code, and calls that code."""
