"""Which eyes a player can use: one may be patched, or have a lid that never opens."""

from gazeinput.config import EyeChoice
from gazeinput.debounce import Debounce
from gazeinput.eyes.state import EyeState

HIDDEN_FOR_GOOD_S = 4.0  # a hand rubs an eye for less
# Each second that an eye is seen open lets it stay shut this long, so a misread frame makes no endless wink.
SHUT_PER_OPEN = 100.0
LONGEST_SHUT_S = 600.0


class UsableEyes:
    def __init__(self, choice: EyeChoice) -> None:
        self._choice = choice
        self._credits_s = [0.0, 0.0]  # for how much longer each may stay shut
        self._hidden = (Debounce(), Debounce())

    def update(self, time_s: float, step_s: float, eyes: tuple[EyeState, EyeState]) -> tuple[bool, bool]:
        """Left and right. If neither seems usable, both count."""
        if self._choice != "auto":
            return self._choice == "left", self._choice == "right"
        usable = []
        for side, eye in enumerate(eyes):
            earned = SHUT_PER_OPEN if eye.trusted and eye.sure else -1.0 if eye.shut else 0.0
            self._credits_s[side] = min(max(self._credits_s[side] + earned * min(step_s, 0.1), 0), LONGEST_SHUT_S)
            hidden_for_good = self._hidden[side].reaches(HIDDEN_FOR_GOOD_S, eye.hidden, time_s)
            usable.append(not hidden_for_good and (eye.sees or self._credits_s[side] > 0))
        return usable[0] or not usable[1], usable[1] or not usable[0]
