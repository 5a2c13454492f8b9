"""Decides which network addresses a source or a webhook may make Gleanery connect to."""

import socket
from collections.abc import Iterable
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address

from django.conf import settings

from processing.network.errors import PrivateAddressError

_NAT64 = IPv6Network("64:ff9b::/96")
_GLOBAL_UNICAST = IPv6Network("2000::/3")
_PROTOCOL_ASSIGNMENTS = IPv4Network("192.0.0.0/24")  # older Pythons take most of it for public


def is_allowed(address: str, allowed_networks: Iterable[IPv4Network | IPv6Network]) -> bool:
    ip = _unwrap(ip_address(address))
    return _is_public(ip) or any(ip in network for network in allowed_networks)


def resolve(host: str) -> list[str]:
    return [str(answer[4][0]) for answer in socket.getaddrinfo(host, 0, type=socket.SOCK_STREAM)]


def allowed_addresses(host: str) -> list[str]:
    """Resolves the name once. Connect to these and not to the name, whose answer may change."""
    addresses = resolve(host)
    if allowed := [ip for ip in addresses if is_allowed(ip, settings.GLEANERY_ALLOWED_NETWORKS)]:
        return allowed
    raise PrivateAddressError(host if host == addresses[0] else f"{host} ({addresses[0]})")


def _unwrap(ip: IPv4Address | IPv6Address) -> IPv4Address | IPv6Address:
    """An IPv6 address that stands for an IPv4 address is judged as that one."""
    if isinstance(ip, IPv4Address):
        return ip
    if ip in _NAT64:
        return IPv4Address(ip.packed[-4:])
    return ip.ipv4_mapped or ip.sixtofour or ip


def _is_public(ip: IPv4Address | IPv6Address) -> bool:
    if isinstance(ip, IPv6Address):
        return ip.is_global and ip in _GLOBAL_UNICAST
    return ip.is_global and not ip.is_multicast and ip not in _PROTOCOL_ASSIGNMENTS
