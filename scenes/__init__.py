"""The scene files, prefabs and textures that ship."""
