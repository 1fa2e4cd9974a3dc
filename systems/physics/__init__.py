"""Connects bodies, colliders, joints and character controllers to the physics engine."""
