"""The HDR Explorer dashboard and command line."""

from typing import Any

__all__ = ["explore"]


def explore(*data: Any, page: str | None = None) -> Any:
    """The dashboard as a Panel object, opened on file names or on draws in memory.

    Draws may be Samples, an array, or a pandas, xarray or ArviZ object. In a notebook, show the
    result as the last line of a cell.
    """
    from .dashboard import dashboard_on  # Panel is slow to import, and --help does not need it

    return dashboard_on(data, page)
