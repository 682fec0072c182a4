"""A link as a QR code and as an embed, and whether the room can reach it."""

import ipaddress
import socket
from urllib.parse import urlsplit

import psutil
import segno

from hdrcore import InputError

from .controls.templates import fragment
from .settings import Settings, is_loopback

_LONGEST_LINK, _LONGEST_IN_QR = 30_000, 1_500


def _network_address() -> str | None:
    """This machine's address on the local network."""
    states = psutil.net_if_stats()
    found = [
        ipaddress.ip_address(entry.address)
        for name, entries in psutil.net_if_addrs().items()
        for entry in entries
        if entry.family == socket.AF_INET and name in states and states[name].isup
        if not name.startswith(("docker", "br-", "veth", "virbr"))
    ]
    return next((str(one) for one in found if not (one.is_loopback or one.is_link_local)), None)


def share_sheet(link: str, settings: Settings) -> str:
    parts = urlsplit(link[:_LONGEST_LINK])
    if parts.scheme not in ("http", "https") or not parts.hostname:
        raise InputError("This page has no address to share.")
    is_private = is_loopback(parts.hostname)
    # The host is looking at localhost, which would be each student's own phone.
    if (
        is_private
        and not is_loopback(settings.address)
        and not settings.is_public
        and (address := _network_address())
    ):
        parts, is_private = (
            parts._replace(netloc=parts.netloc.replace(parts.hostname, address, 1)),
            False,
        )
    url = parts.geturl()
    code = (
        segno.make(url, error="l").svg_data_uri(light="white", omitsize=True)
        if len(url) <= _LONGEST_IN_QR
        else ""
    )
    return fragment("share_sheet", url, code, is_private)
