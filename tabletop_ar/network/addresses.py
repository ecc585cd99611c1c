"""Find this computer's addresses on the local network, for the links that phones open."""

import ipaddress
import re

import ifaddr

EVERY_NETWORK = "0.0.0.0"
NOBODY_CONNECTS = (
    "Check that the phone is on the same Wi-Fi as this computer. Guest Wi-Fi often keeps its users apart: "
    "if so, put both on one phone's hotspot. On Windows, mark the network as private and let tabletop-ar "
    "through the firewall. On a Mac, allow it under Privacy & Security > Local Network."
)

# Adapters of virtual machines, containers and VPNs, which a phone in the room cannot usually reach.
_VIRTUAL = re.compile(r"docker|^br-|veth|virbr|vbox|virtual|vmnet|vmware|wsl|^u?tun|^tap|^wg|tailscale", re.I)


def local_addresses() -> list[str]:
    """This computer's IPv4 addresses, the one that a phone is likeliest to reach first."""
    ranked = []
    for adapter in ifaddr.get_adapters():
        for address in (ipaddress.IPv4Address(each.ip) for each in adapter.ips if isinstance(each.ip, str)):
            if not address.is_loopback:
                virtual, home = bool(_VIRTUAL.search(adapter.nice_name)), str(address).startswith("192.168.")
                ranked.append(
                    (address.is_link_local, virtual, not address.is_private, not home, str(address))
                )
    return list(dict.fromkeys(each[-1] for each in sorted(ranked)))


def addresses_for(host: str) -> list[str]:
    """The addresses at which a server that listens on `host` can be reached, the likeliest first."""
    return (local_addresses() or ["127.0.0.1"]) if host == EVERY_NETWORK else [host]
