"""What helps to make a game: hot reload and the inspector."""
