"""What an eye is doing."""

from collections.abc import Sequence
from typing import Literal, NamedTuple, get_args

from gazeinput.events import SHUT
from gazeinput.observation import EyeReading, TrustedEyes

Kind = Literal["open", "narrowed", "looking_down", "shut", "hidden"]
KINDS: tuple[Kind, ...] = get_args(Kind)
SURE = 0.85  # the probability from which a state may start a gesture


class EyeState(NamedTuple):
    kind: Kind
    probability: float  # that it sees (open, narrowed or looking down), is shut, or is hidden: whichever `kind` says
    openness: float  # 1 as usual; under SHUT exactly when the eye is more likely shut than not
    trusted: bool = False  # for gaze

    @classmethod
    def likeliest(cls, probabilities: Sequence[float], gap_share: float, trusted: bool) -> "EyeState":
        """`probabilities` are of KINDS. `gap_share` is the lids' gap against the usual one for this look."""
        *seeing_kinds, shut, hidden = probabilities
        seeing = sum(seeing_kinds)
        if hidden > max(seeing, shut):
            return cls("hidden", hidden, 0.0)
        lead = (seeing - shut) / (seeing + shut)
        if lead < 0:
            return cls("shut", shut, SHUT * (1 + lead))
        openness = SHUT + lead * (min(max(gap_share, SHUT), 1.0) - SHUT)
        return cls(KINDS[seeing_kinds.index(max(seeing_kinds))], seeing, openness, trusted)

    @property
    def shut(self) -> bool:
        return self.kind == "shut"

    @property
    def hidden(self) -> bool:
        return self.kind == "hidden"

    @property
    def sees(self) -> bool:
        return not (self.shut or self.hidden)

    @property
    def sure(self) -> bool:
        return self.probability >= SURE


class EyeStates(NamedTuple):
    """Pairs are left and right."""

    eyes: tuple[EyeState, EyeState]
    blinked: bool = False  # the lids have just come back from closing, however deep and long that was
    usable: tuple[bool, bool] = (True, True)  # at least one is

    @property
    def shut(self) -> bool:
        """Whether every usable eye is."""
        return all(eye.shut for eye in self.usable_eyes)

    @property
    def may_be_shut(self) -> bool:
        """Whether a usable eye is shut, and the other is not hidden and does not surely see."""
        eyes = self.usable_eyes
        return any(eye.shut for eye in eyes) and all(eye.shut or (eye.sees and not eye.sure) for eye in eyes)

    @property
    def usable_eyes(self) -> list[EyeState]:
        return [eye for eye, usable in zip(self.eyes, self.usable, strict=True) if usable]

    def trusted(self, readings: tuple[EyeReading, EyeReading]) -> TrustedEyes:
        left, right = (readings[side] if self.eyes[side].trusted and self.usable[side] else None for side in (0, 1))
        return left, right
