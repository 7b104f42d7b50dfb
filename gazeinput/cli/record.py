"""`gazeinput record`."""

import time
from argparse import Namespace
from contextlib import closing, suppress

from gazeinput.bus.client import Client
from gazeinput.bus.commands import GetStatus
from gazeinput.bus.connection import Subscription
from gazeinput.cli.arguments import live_config
from gazeinput.events import encode

POLL_MS = 100


def record(args: Namespace) -> None:
    """Each line is flushed as it comes, so a crash costs at most the last one. No file is overwritten."""
    port = live_config(args).bus.port
    with Client(port) as client:
        client.request(GetStatus())
    end_s = time.monotonic() + args.seconds
    with closing(Subscription(port)) as subscription, args.path.open("xb") as file, suppress(KeyboardInterrupt):
        while subscription.is_open and time.monotonic() < end_s:
            if message := subscription.receive(POLL_MS):
                file.write(encode(message) + b"\n")
                file.flush()
