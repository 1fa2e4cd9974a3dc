"""Turns a kernel into object code with Numba. Importing these modules changes how Numba behaves,
so only the child process that `__main__` starts may do it; a game's own Numba code is untouched.
"""
