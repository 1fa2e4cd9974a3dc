"""Connects models, animators and IK modules to the animation engine."""
