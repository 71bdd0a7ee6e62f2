"""Asks the system which user is at the other end of a local connection. Only Linux can tell."""

import ipaddress
import socket
import struct
import sys

# The messages are those of sock_diag(7).
_NETLINK_SOCK_DIAG, _SOCK_DIAG_BY_FAMILY, _NLM_F_REQUEST = 4, 20, 1
_HEADER = struct.Struct("=IHHII")  # Length, type, flags, sequence number, sender.
_REQUEST = struct.Struct("=BBxxI")  # Family, protocol, states.
_ENDS = struct.Struct("!HH16s16s")  # Own and remote port, own and remote address.
_ANY_INTERFACE_AND_COOKIE = struct.pack("=III", 0, 0xFFFFFFFF, 0xFFFFFFFF)
_ANSWER = struct.Struct("=4x4s44x12xII")  # Ports, user, inode.

Address = tuple[str, int]


def peer_user(client: Address, server: Address) -> int | None:
    """The id of the user whose open socket this is, or None if that cannot be told."""
    if sys.platform != "linux":
        return None
    try:
        theirs, ours = ipaddress.ip_address(client[0]), ipaddress.ip_address(server[0])
        if not theirs.is_loopback:
            return None
        family = socket.AF_INET if theirs.version == 4 else socket.AF_INET6
        ends = _ENDS.pack(client[1], server[1], theirs.packed, ours.packed)
        body = _REQUEST.pack(family, socket.IPPROTO_TCP, 0xFFFFFFFF) + ends
        body += _ANY_INTERFACE_AND_COOKIE
        header = _HEADER.pack(_HEADER.size + len(body), _SOCK_DIAG_BY_FAMILY, _NLM_F_REQUEST, 0, 0)
        with socket.socket(socket.AF_NETLINK, socket.SOCK_DGRAM, _NETLINK_SOCK_DIAG) as kernel:
            kernel.send(header + body)
            answer = kernel.recv(4096, socket.MSG_DONTWAIT)
        if _HEADER.unpack_from(answer)[1] != _SOCK_DIAG_BY_FAMILY:
            return None
        ports, user, inode = _ANSWER.unpack_from(answer, _HEADER.size)
    except OSError, ValueError, struct.error:
        return None
    # A closed socket has no inode and reads as root's; and a listener may answer in its stead.
    return int(user) if inode and ports == ends[:4] else None
