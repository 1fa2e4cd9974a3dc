"""Brings the player's input into the frame."""
