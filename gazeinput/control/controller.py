"""One round of `gazeinput control`: samples and gestures in, keys and mouse out. It has no clock or thread."""

import math
from collections.abc import Callable
from typing import Literal

from gazeinput.actions.edges import ZONES, Zones
from gazeinput.actions.gestures import OwnGestures
from gazeinput.actions.state import Actions
from gazeinput.actions.view import LONGEST_FRAME_S, STALE_POINT_S
from gazeinput.config import GestureConfig
from gazeinput.control.desktop import Outputs
from gazeinput.control.maps import DWELL, ControlMap
from gazeinput.control.pointer import AimedPointer, DesktopView, MouseLook
from gazeinput.control.presser import Presser
from gazeinput.events import HELD_GESTURES, MOMENTARY_GESTURES, Gesture, Monitor, Result, Sample, Status

LOOK_PERIOD_S = 1 / 60  # a view that turned only with each sample would stutter
WAKE_WITHIN_S = 2.0  # the gesture must end this soon after its sound, so that dozing off wakes nothing
SLEEP = "sleep"
News = Literal["ready", "awake", "asleep"]


class Controller:
    """It starts asleep. `tell` is for the player's ears, and `note` hears all that may be down."""

    def __init__(
        self,
        control_map: ControlMap,
        timing: GestureConfig,
        outputs: Outputs,
        tell: Callable[[News], None],
        note: Callable[[list[str]], None] = lambda _: None,
    ) -> None:
        self.needs_point = control_map.pointer.mode != "off" or not control_map.gestures_used.isdisjoint(ZONES)
        self._map = control_map
        self._outputs = outputs
        self._tell = tell
        self._gestures = OwnGestures(timing.with_changes(sequences=control_map.sequences))
        self._presser = Presser(control_map.actions, outputs, note)
        self._switch = Actions(self._gestures.names)
        self._switch.bind(SLEEP, control_map.sleep.binding)
        self._view = DesktopView()
        self._awake: _Awake | None = None
        self._ready_s = self._sample_s = self._updated_s = -math.inf

    @property
    def is_awake(self) -> bool:
        return self._awake is not None

    @property
    def due_s(self) -> float:
        """When it wants a round even if no sample has come."""
        turning = self._awake and self._awake.look and self._awake.look.is_turning
        return min(self._presser.due_s, self._updated_s + LOOK_PERIOD_S if turning else math.inf)

    def update(self, result: Result, status: Status, monitor: Monitor | None, now_s: float) -> None:
        sample = result.sample
        view = self._view
        made = [gesture for gesture in result.gestures if _is_of_the_face(gesture)]
        gestures = self._gestures.filter(made, sample) if made else []
        listening = sample.active and not status.is_calibrating
        if not listening:
            self._gestures.forget()
        self._sample_s = self._sample_s if sample is view.sample else now_s
        view.elapsed_s = min(now_s - self._updated_s, LONGEST_FRAME_S)
        self._updated_s = now_s
        view.sample = sample
        if awake := self._awake:
            if monitor:
                view.see(sample, monitor, status.accuracy)
            if not listening or now_s - self._sample_s > STALE_POINT_S:
                view.point = None
            awake.press(gestures if listening else None, self._presser, now_s)
            awake.move(monitor, now_s)
        self._watch_switch(gestures if listening else None, sample, now_s)

    def toggle(self) -> None:
        """Wake it, or put it to sleep."""
        self.release_all()
        self._awake = None if self._awake else _Awake(self._map, self._gestures.names, self._outputs, self._view)
        self._tell("awake" if self._awake else "asleep")

    def release_all(self) -> None:
        self._presser.release_all()

    def _watch_switch(self, gestures: list[Gesture] | None, sample: Sample, now_s: float) -> None:
        if gestures is None:
            self._switch.release_gestures()
            self._ready_s = -math.inf
        else:
            self._switch.take(gestures, sample.time_s)
        for _, held in self._switch.take_changes():
            if held and not self.is_awake:
                self._ready_s = now_s
                self._tell("ready")
            elif held or (not self.is_awake and now_s - self._ready_s < WAKE_WITHIN_S):
                self._ready_s = -math.inf
                self.toggle()


def _is_of_the_face(gesture: Gesture) -> bool:
    """Not a sequence: any client of the bus can define one, even under a name that the map uses."""
    return gesture.name in (MOMENTARY_GESTURES if gesture.phase == "fire" else HELD_GESTURES)


class _Awake:
    """All that is forgotten in sleep."""

    def __init__(self, control_map: ControlMap, gestures: tuple[str, ...], outputs: Outputs, view: DesktopView) -> None:
        settings = control_map.pointer
        used = control_map.gestures_used
        self.look = MouseLook(settings, outputs) if settings.mode == "look" else None
        self._pointer = AimedPointer(settings, outputs, view) if settings.mode == "aim" else None
        self._zones = Zones(settings.zone_width) if used & set(ZONES) else None
        self._dwells = DWELL in used
        self._clicks = {name for name, action in control_map.actions.items() if action.is_click}
        self._view = view
        self._actions = Actions((*gestures, *ZONES, DWELL))
        for name, action in control_map.actions.items():
            self._actions.bind(name, action.binding)

    def press(self, gestures: list[Gesture] | None, presser: Presser, now_s: float) -> None:
        """`gestures` is None while gaze is off."""
        sample = self._view.sample
        made = self._zones.update(sample) if self._zones else []
        if self._dwells and self._pointer and self._pointer.has_dwelt():
            made.append(Gesture(name=DWELL, phase="fire"))
        if gestures is None:
            self._actions.release_gestures()
        else:
            self._actions.take(gestures + made, sample.time_s)
        if (changes := self._actions.take_changes()) or now_s >= presser.due_s:
            presser.update(changes, now_s)

    def move(self, monitor: Monitor | None, now_s: float) -> None:
        if self._pointer and monitor:
            self._pointer.update(monitor, not self._actions.held.isdisjoint(self._clicks), now_s)
        if self.look:
            self.look.update(self._view)
