"""Densities and regions of two variables."""
