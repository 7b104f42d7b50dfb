"""What the tracker says: the one schema of the bus, the command line and recordings.

Left and right are the player's. Yaw is positive toward the player's right, pitch upward, roll toward
the right shoulder. Positions are cm from the lens: x to the player's right, y up, z toward the player.
"""

from typing import Literal, NamedTuple

import msgspec
from msgspec import UNSET, Struct, UnsetType

VERSION = 1
SHUT = 0.3  # an eye whose openness is under this is shut
WINKS = ("wink_left", "wink_right")
EYE_GESTURES = (*WINKS, "eyes_shut")
DELIBERATE_GESTURES = (*EYE_GESTURES, "mouth_open")
EXPRESSIONS = ("smile", "brows_raised")  # people make these all the time, and mean nothing by them
HELD_GESTURES = DELIBERATE_GESTURES + EXPRESSIONS
MOMENTARY_GESTURES = ("blink", "double_blink")
GESTURES = HELD_GESTURES + MOMENTARY_GESTURES

# Why gaze is off, and what the player can do about it. OSC numbers these from 1: add new ones at the end.
ADVICE = {
    "no_face": "Sit in front of the camera",
    "head_turned": "Face the screen",
    "too_dark": "Put more light on your face",
    "too_far": "Move closer",
    "eyes_hidden": "Uncover your eyes, or tilt the glare off your glasses",
    "too_close": "Move back a little",
    "out_of_bounds": "Move to the middle of the camera's view",
    "blurred": "Hold still, or wipe the lens",
    "face_unclear": "Keep your whole face in view",
    "paused": "Resume the tracker",
    "no_camera": "Check the camera",
    "no_tracker": "Wait for the tracker to start",
}
# What a calibration step asks for, or why it gave up. OSC numbers these from 1 too.
CUES = {
    "look_at_lens": "Look into the lens, and move your head a little",
    "move_head": "Keep looking into the lens, and turn your head a little",
    "look_at_dot": "Look at the dot",
    "keep_open": "Keep both eyes open",
    "wink_left": "Wink with your left eye, and hold it",
    "wink_right": "Wink with your right eye, and hold it",
    "saved": "Done",
    "cancelled": "Cancelled",
    "no_face": "No face was in view",
    "gaze_off": "Gaze was off",
    "eyes_shut": "Your eyes were shut",
    "wandering": "Your gaze wandered",
    "not_at_lens": "You did not seem to look into the lens",
    "no_wink": "The two eyes looked too alike to tell a wink",
    "not_saved": "The profile could not be saved",
    "checked": "Your error",
    "relax": "Relax your face",
    "mouth_open": "Open your mouth, and hold it",
    "smile": "Smile, and hold it",
    "brows_raised": "Raise your eyebrows, and hold them",
    "no_expression": "Your face moved too little to tell",
}
Presence = Literal["absent", "looking", "away", "drowsy"]
State = Literal[
    "starting",
    "tracking",
    "idle",
    "paused",
    "camera_unavailable",
    "camera_black",
    "camera_frozen",
    "camera_lost",
    "ended",
    "unreachable",  # never sent: a client's word for a tracker that has died or is silent
]
Notice = Literal["clock_jumped", "resolution_changed"]  # OSC numbers these from 1
Step = Literal["lens", "points", "winks", "quick", "check", "expressions"]
Phase = Literal["running", "done", "failed"]


class Point(Struct, frozen=True):
    """Fractions of the screen: (0, 0) is the top left, (1, 1) the bottom right. Not clamped."""

    x: float
    y: float


class Gaze(Struct, frozen=True):
    """(0, 0) is a look into the lens."""

    yaw_deg: float
    pitch_deg: float


class Head(Struct, frozen=True):
    """Angles of (0, 0) face the lens. The position is that of the point between the eyes."""

    yaw_deg: float
    pitch_deg: float
    roll_deg: float
    x_cm: float
    y_cm: float
    z_cm: float


class Eye(Struct, frozen=True):
    """`openness` is 0 when shut and 1 when open as usual; under 0.3 means shut, None that the eye is hidden."""

    openness: float | None
    x_cm: float | None = None
    y_cm: float | None = None
    z_cm: float | None = None


class Eyes(Struct, frozen=True):
    left: Eye
    right: Eye


class _Message(Struct, frozen=True, tag_field="type", tag=str.lower):
    v: int = VERSION


class Sample(_Message, frozen=True, kw_only=True):
    """One frame. What is unknown is None."""

    frame: int = 0
    time_s: float = 0.0
    captured_s: float | None = None  # live only: when the driver gave the frame, on `time.perf_counter`
    active: bool = False
    reliability: float = 0.0
    reason: str | None = None  # a key of ADVICE, when not active
    point: Point | None = None
    gaze: Gaze | None = None
    movement: Literal["fixation", "saccade"] | None = None
    head: Head | None = None
    eyes: Eyes | None = None
    mouth_open: float | None = None  # 0 to 1
    smile: float | None = None  # 0 to 1
    brow: float | None = None  # -1 lowered, 0 as usual, 1 raised
    presence: Presence = "absent"
    held: tuple[str, ...] = ()
    counts: dict[str, int] = {}  # how often each gesture has started or fired
    file: str | UnsetType = UNSET  # stills only

    @property
    def openness(self) -> tuple[float | None, float | None]:
        """Of the left and the right eye; None for one that is not seen."""
        return (self.eyes.left.openness, self.eyes.right.openness) if self.eyes else (None, None)


class Gesture(_Message, frozen=True, kw_only=True):
    """A held gesture has a `start` and always an `end`; a momentary one has `fire`."""

    name: str
    phase: Literal["start", "end", "fire"]
    frame: int = 0
    time_s: float = 0.0


class Miss(Struct, frozen=True):
    """One dot of a check."""

    target: Point
    point: Point  # where the tracker put the look at it
    error_deg: float


class Accuracy(Struct, frozen=True):
    """The mean distance from the point to where the player looks, over the whole screen."""

    error_deg: float
    error_share: float  # of the screen's diagonal


class Progress(Struct, frozen=True):
    """Where a calibration step stands: all that a game needs to draw its own screen."""

    step: Step
    phase: Phase
    fraction: float
    cue: str  # a key of CUES
    message: str  # the cue in words, with any detail
    target: Point | None = None  # where to draw the dot; None for the lens
    error_deg: float | None = None  # at the end: the error to expect, or the one that a check measured
    dot_fraction: float | None = None  # of this dot's time
    misses: tuple[Miss, ...] = ()  # at the end of a check
    number: int = 0  # counts this tracker's steps, from 1
    lease: int = 0  # of the client that asked for it; 0 if it had none


class Monitor(Struct, frozen=True):
    """The monitor that points refer to, in the desktop's coordinates."""

    x_px: int
    y_px: int
    width_px: int
    height_px: int

    def pixel(self, point: Point) -> tuple[float, float]:
        return self.x_px + point.x * self.width_px, self.y_px + point.y * self.height_px

    def holds(self, x_px: int, y_px: int) -> bool:
        return 0 <= x_px - self.x_px < self.width_px and 0 <= y_px - self.y_px < self.height_px


class Status(_Message, frozen=True, kw_only=True):
    """Sent on every change, to each new subscriber, and twice a second."""

    state: State = "starting"
    message: str = ""
    run: int = 0  # differs between tracker processes; counts start anew with it
    source: str = ""
    camera: str | None = None  # the `source` that gives this camera again; None for the mouse and for files
    profile: str = ""
    calibrated: bool = False
    accuracy: Accuracy | None = None  # to expect for this player and calibration
    calibration: Progress | None = None
    monitor: Monitor | None = None
    cameras: dict[int, str] = {}  # names by index, once asked for
    fps: float = 0.0
    cost_ms: float = 0.0  # from a frame's arrival to its sample
    notice: Notice | None = None  # what the tracker has just got over

    @property
    def is_calibrating(self) -> bool:
        return self.calibration is not None and self.calibration.phase == "running"


Message = Sample | Gesture | Status


class Result(NamedTuple):
    """What one frame gave."""

    sample: Sample
    gestures: list[Gesture]

    def messages(self) -> list[Message]:
        """In the order of the wire: gestures first, so that a sample's counts never run ahead of them."""
        return [*self.gestures, self.sample]


encode = msgspec.json.Encoder().encode
decode = msgspec.json.Decoder(Message).decode
