"""Writes the man page and the shells' completions from what a built unroll says of itself."""
