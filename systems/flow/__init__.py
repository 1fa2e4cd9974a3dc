"""Timers and tweens."""
