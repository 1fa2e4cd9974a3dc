"""Questions about the world as it is now. `asking.py` is the Python side; the rest are kernels."""
