"""Rigid-body physics. `world.py` runs a step, and docs/physics.md explains it."""
