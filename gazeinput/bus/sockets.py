"""ZeroMQ sockets, all on loopback TCP: Windows has no ipc."""

import zmq

from gazeinput.errors import GazeInputError

LOOPBACK = "127.0.0.1"
RECONNECT_MS = 20
POLLIN, SNDMORE = int(zmq.POLLIN), int(zmq.SNDMORE)  # plain integers: the enums are slow on every frame


def control_port(port: int) -> int:
    return port + 1


def connect(kind: int, port: int) -> zmq.Socket:
    socket: zmq.Socket = zmq.Context.instance().socket(kind)
    socket.linger, socket.reconnect_ivl = 0, RECONNECT_MS
    socket.connect(f"tcp://{LOOPBACK}:{port}")
    return socket


def bind(socket: zmq.Socket, port: int) -> None:
    try:
        socket.bind(f"tcp://{LOOPBACK}:{port}")
    except zmq.ZMQError as error:
        raise port_error(port, zmq.strerror(error.errno or 0)) from None


def port_error(port: int, cause: str | None) -> GazeInputError:
    return GazeInputError(f"cannot listen on port {port}: {cause}. Is a tracker running? Choose another with --port")


def has_message(socket: zmq.Socket) -> bool:
    return bool(int(socket.get(zmq.EVENTS)) & POLLIN)
