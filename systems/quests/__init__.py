"""Quests, and their ties to scripts, scenes and things in the world."""
