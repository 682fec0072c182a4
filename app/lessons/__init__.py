"""Lesson files, and the checks of their answers."""
