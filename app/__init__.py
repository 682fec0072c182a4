"""The HDR Explorer dashboard and command line."""
