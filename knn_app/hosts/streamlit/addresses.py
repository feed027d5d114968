"""The addresses at which a class can reach this machine. They are read anew each time."""

import ipaddress
import os
import re
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

import ifaddr

from knn_app.pages.sharing import Address, is_loopback

EVERY_ADDRESS = ("0.0.0.0", "::")

# Adapters by their names on Linux, macOS and Windows.
_VIRTUAL = re.compile(
    r"^(docker|br-|bridge|veth|virbr|vmnet|vbox|u?tun|tap|wg|ppp|ipsec|zt|cscotun|gpd|lx[cd])"
    r"|virtual|vpn|tunnel|wintun|wireguard|tailscale|zerotier|anyconnect|pangp|fortinet|juniper"
    r"|zscaler|sangfor|hamachi|vmware|loopback|bluetooth",
    re.IGNORECASE,
)
_WIRELESS = re.compile(r"^(wl|en0$)|wi-?fi|wireless|wlan|802\.11|无线", re.IGNORECASE)


class Interface(NamedTuple):
    ip: str
    name: str


def interfaces() -> list[Interface]:
    """Wi-Fi comes first, as the students' phones are on it, and tunnels last."""
    ranked = []
    for adapter in ifaddr.get_adapters():
        for each in adapter.ips:
            ip = ipaddress.ip_address(each.ip) if isinstance(each.ip, str) else None
            if ip and not (ip.is_loopback or ip.is_link_local):
                names = adapter.nice_name, each.nice_name  # Windows gives the make, then "Wi-Fi"
                tunnel = any(map(_VIRTUAL.search, names)) or each.network_prefix >= 31
                wireless = any(map(_WIRELESS.search, names))
                ranked.append(((tunnel, not wireless), Interface(str(ip), each.nice_name)))
    return [interface for _, interface in sorted(ranked, key=lambda each: each[0])]


def in_a_container() -> bool:
    """There, the interfaces are usually on a network that only the container's host can reach."""
    marked = any(Path(mark).exists() for mark in ("/.dockerenv", "/run/.containerenv"))
    return marked or bool({"container", "KUBERNETES_SERVICE_HOST"} & set(os.environ))


def candidates(base: str, host: str, port: int, public: str | None) -> list[Address]:
    """For a page at `base`, of a server that listens on `host` and `port`."""
    own, others = Address(base), list[Address]()
    try:
        page = urlsplit(base)
        direct = host in EVERY_ADDRESS and (page.port or 80) == port
    except ValueError:
        return [own]
    found = interfaces() if direct else []
    # A visitor who came by a name or through a proxy is not told about this machine's networks.
    if is_loopback(base) or page.hostname in [each.ip for each in found]:
        others = [Address(page._replace(netloc=f"{ip}:{port}").geturl(), n) for ip, n in found]
    ordered = [*others, own] if is_loopback(base) and not in_a_container() else [own, *others]
    named = {each.base: each for each in ([Address(public)] if public else []) + ordered}
    return list((named | {each.base: each for each in others}).values())
