"""Make any attempt of this process to reach another machine fail."""

import sys

LOCAL = {None, "", "localhost", "127.0.0.1", "::1"}


def forbid_the_network():
    def audit(event, arguments):
        if event == "socket.getaddrinfo":
            host = arguments[0]
        elif event == "socket.connect" and isinstance(arguments[1], tuple):
            host = arguments[1][0]
        else:
            return
        if host not in LOCAL:
            raise RuntimeError(f"tests must not use the network, but one asked for {host!r}")

    sys.addaudithook(audit)
