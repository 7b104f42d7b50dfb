"""Who is using the tracker, and what each has asked for. All of that ends with its owner's lease."""

import logging
from collections import deque
from dataclasses import dataclass, field
from typing import NamedTuple

from gazeinput.bus.commands import NO_LEASE, Command, Configure, Pause, Release, Renew
from gazeinput.config import GateConfig, GestureConfig
from gazeinput.errors import GazeInputError

TOPIC = b"lease "  # a subscription to this and a number holds that lease for as long as its connection lasts
LAPSE_S = 2.0  # any other lease ends this long after its last command
INTRODUCTION_S = 1.0  # how long a newcomer gets to say that it is paused, before the camera is turned on
MAX_LEASES = 64
log = logging.getLogger(__name__)


class Wishes(NamedTuple):
    """What all the leases come to."""

    paused: bool = False  # any one of them is enough
    gate: GateConfig | None = None  # the newest
    gestures: tuple[GestureConfig, ...] = ()  # the newest last
    leases: frozenset[int] = frozenset({NO_LEASE})


@dataclass
class _Lease:
    began_s: float
    heard_s: float
    connected: bool = False
    introduced: bool = False
    paused: bool = False
    settings: Configure = field(default_factory=Configure)


class Leases:
    """Commands that name no lease share one that never ends. Times are on any one clock."""

    def __init__(self) -> None:
        self.wishes = Wishes()
        self._leases = {NO_LEASE: _Lease(0, 0, connected=True, introduced=True)}
        self._closed: deque[int] = deque(maxlen=MAX_LEASES)  # their last commands may still be on the way

    def __len__(self) -> int:
        return len(self._leases) - 1

    def is_arriving(self, now_s: float) -> bool:
        """Whether a client has connected, and has yet to say what it wants."""
        return any(not lease.introduced and now_s - lease.began_s < INTRODUCTION_S for lease in self._leases.values())

    def connect(self, number: int, now_s: float) -> None:
        if number in self._closed:
            self._closed.remove(number)
        self._renewed(number, now_s).connected = True

    def disconnect(self, number: int) -> None:
        self._closed.append(number)
        self._end(number, "has ended")

    def expire(self, now_s: float) -> None:
        for number, lease in list(self._leases.items()):
            if not lease.connected and now_s - lease.heard_s > LAPSE_S:
                self._end(number, "has lapsed")

    def handle(self, command: Command, number: int, now_s: float) -> bool:
        """Renew the lease. True if the command asks nothing more. Raises GazeInputError to refuse."""
        if number in self._closed:
            return isinstance(command, Renew | Release | Pause | Configure)
        lease = self._renewed(number, now_s)
        match command:
            case Renew():
                lease.introduced = True
            case Release():
                self._end(number, "was released")
            case Pause(paused):
                lease.paused = paused
                self._leases[NO_LEASE].paused &= paused  # a pause that nobody owns is anybody's to lift
                self._sum_up()
            case Configure():
                self._refuse_clash(command, number)
                lease.settings = command.after(lease.settings)
                self._leases[number] = self._leases.pop(number)
                self._sum_up()
            case _:
                return False
        return True

    def _renewed(self, number: int, now_s: float) -> _Lease:
        if number not in self._leases:
            if len(self) >= MAX_LEASES:
                raise GazeInputError(f"the tracker has {MAX_LEASES} clients, which is its limit")
            log.info("lease %d has begun", number)
            self._leases[number] = _Lease(now_s, now_s)
            self._sum_up()
        self._leases[number].heard_s = now_s
        return self._leases[number]

    def _end(self, number: int, how: str) -> None:
        if number != NO_LEASE and number in self._leases:
            del self._leases[number]
            log.info("lease %d %s", number, how)
            self._sum_up()

    def _refuse_clash(self, command: Configure, number: int) -> None:
        """Everybody hears a sequence by its name, so one name cannot mean two things."""
        wanted = command.gestures.sequences if command.gestures else {}
        for other, lease in self._leases.items():
            taken = lease.settings.gestures.sequences if lease.settings.gestures and other != number else {}
            for name in wanted.keys() & taken.keys():
                if wanted[name] != taken[name]:
                    raise GazeInputError(f"another client has a sequence named {name!r}, with other steps")

    def _sum_up(self) -> None:
        settings = [lease.settings for lease in self._leases.values()]
        self.wishes = Wishes(
            paused=any(lease.paused for lease in self._leases.values()),
            gate=next((each.gate for each in reversed(settings) if each.gate), None),
            gestures=tuple(each.gestures for each in settings if each.gestures),
            leases=frozenset(self._leases),
        )
