"""The server: its processes, its sockets, and who gets in."""
