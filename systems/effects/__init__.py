"""Sounds and particles."""
