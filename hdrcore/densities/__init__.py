"""The kinds of Density."""
