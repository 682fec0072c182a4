"""Styles, scripts and page templates."""
