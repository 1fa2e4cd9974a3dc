"""The character controller: an upright capsule that is swept through the world, not simulated.

To everything else a character is a kinematic body. `move.py` is its step.
"""
