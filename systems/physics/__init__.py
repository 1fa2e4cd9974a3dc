"""Connects `Transform`, `RigidBody` and `Collider` to the physics engine."""
