"""Visitors' data: how it arrives, what it becomes, and whether there is room for it."""
