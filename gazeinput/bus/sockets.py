"""ZeroMQ sockets, all on loopback TCP: Windows has no ipc."""

import socket

import zmq

from gazeinput.config import DEFAULT_PORT

LOOPBACK = "127.0.0.1"
DEFAULT_CONTROL_PORT = 47731
PROBE_S = 0.05  # loopback accepts at once, but Windows takes seconds to refuse
# ZeroMQ must not retry by itself. While nobody listens, the system may give an attempt the very port that it calls,
# and that socket then talks to itself and blocks the tracker. Turning retries off would drop unread messages.
NEVER_MS = 2**30
# Plain integers: the enums are slow on every frame.
POLLIN = int(zmq.POLLIN)
SNDMORE = int(zmq.SNDMORE)
RCVMORE = int(zmq.RCVMORE)


def control_port(port: int) -> int:
    """Where commands go, over ZeroMQ (TCP) and OSC (UDP)."""
    return DEFAULT_CONTROL_PORT if port == DEFAULT_PORT else port + 1


def is_listening(port: int) -> bool:
    """Whether some program has the port, even one that is stalled. This cannot connect to itself."""
    with socket.socket() as probe:
        probe.bind((LOOPBACK, 0))
        probe.settimeout(PROBE_S)
        return probe.getsockname()[1] != port and probe.connect_ex((LOOPBACK, port)) == 0


def client_socket(kind: int) -> zmq.Socket:
    """One that makes a single attempt to connect."""
    made: zmq.Socket = zmq.Context.instance().socket(kind)
    made.linger = 0
    made.reconnect_ivl = NEVER_MS
    return made


def address(port: int) -> str:
    return f"tcp://{LOOPBACK}:{port}"


def connect(kind: int, port: int) -> zmq.Socket:
    """To a port that `is_listening`."""
    made = client_socket(kind)
    made.connect(address(port))
    return made


def has_message(receiver: zmq.Socket) -> bool:
    return bool(int(receiver.get(zmq.EVENTS)) & POLLIN)
