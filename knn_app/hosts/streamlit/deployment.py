"""What the `knn-lab` command tells the page. Under `streamlit run`, the defaults hold."""

from dataclasses import dataclass
from pathlib import Path

import ifaddr

from knn_app.lessons.reading import BUILT_IN

_VIRTUAL = ("docker", "br-", "veth", "virbr", "vmnet", "vbox", "tun", "utun", "tailscale")


@dataclass
class Deployment:
    lessons: Path = BUILT_IN
    class_host: str | None = None  # this machine's address, if others can reach the server


current = Deployment()


def own_addresses() -> list[str]:
    """This machine's IPv4 addresses, likeliest first, as its interfaces list them."""
    found = [
        (
            adapter.nice_name.lower().startswith(_VIRTUAL)
            or "virtual" in adapter.nice_name.lower(),
            ip.ip,
        )
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if isinstance(ip.ip, str) and not ip.ip.startswith(("127.", "169.254."))
    ]
    return [address for _, address in sorted(found, key=lambda each: each[0])]
