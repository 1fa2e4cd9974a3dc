"""Moves cameras, and decides which one shows the world."""
