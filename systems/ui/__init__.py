"""Connects widgets and sketches to the frame."""
