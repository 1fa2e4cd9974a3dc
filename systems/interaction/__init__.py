"""Focus, and the indicators over entities' heads."""
