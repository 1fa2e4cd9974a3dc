"""Steers characters: by the player's hands, or along paths."""
