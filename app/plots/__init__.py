"""Bokeh figures, built once, and the columns that fill them."""
