"""Yarn Spinner 3: `parser` reads a script, `program` checks and links, and `machine` runs."""
