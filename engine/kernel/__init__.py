"""The kernel layer: Python functions that Numba compiles to machine code, and their memory.

A game's process never imports Numba. `build` runs `compiler` in child processes, `cache` keeps
the object code, and `loader` maps it in. docs/kernels.md has the rules for writing a kernel.
"""
