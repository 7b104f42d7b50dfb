"""Run the state network on each frame."""

import numpy as np

from gazeinput.config import EyeChoice
from gazeinput.eyes.state import EyeState, EyeStates
from gazeinput.eyes.usable import UsableEyes
from gazeinput.eyes.usual import LONGEST_STEP_S, UsualEyes
from gazeinput.vision.runtime import WEIGHTS, load

STATE_NETWORK = WEIGHTS / "states.onnx"
MEMORY_SIZE = 48
# The network's answers for an eye. The first are the probabilities of KINDS.
KIND = slice(0, 5)
GAP_SHARE = 5
TRUSTED = 6
BLINKED = 7
SHORTEST_BLINK_S = 0.21  # until it is told: lids that open sooner after a face is met were not seen to close
BLINK_BEGINS = 0.8  # probabilities, apart so that one blink is told once
BLINK_ENDS = 0.3


class StateReader:
    def __init__(self, choice: EyeChoice = "auto") -> None:
        self._session = load(STATE_NETWORK)
        self._choice = choice
        self.reset()

    def reset(self) -> None:
        """The next frame is of somebody new."""
        self._usual = UsualEyes()
        self._usable = UsableEyes(self._choice)
        self._memory = np.zeros((1, 2, MEMORY_SIZE), "f4")
        self._time_s = -np.inf
        self._first_seen_s = np.inf
        self._blinking = False

    def update(self, time_s: float, descriptions: np.ndarray, at_rest: bool) -> EyeStates:
        """The usual eyes are learnt only `at_rest`, so that a gesture never becomes usual, however long it is held."""
        step_s = min(max(time_s - self._time_s, 0.004), LONGEST_STEP_S)
        self._time_s = time_s
        rows = self._answers(descriptions, step_s)
        left, right = (EyeState.likeliest(row[KIND], row[GAP_SHARE], row[TRUSTED] > 0.5) for row in rows)
        was_blinking = self._blinking
        self._blinking = rows[0][BLINKED] > (BLINK_ENDS if self._blinking else BLINK_BEGINS)
        usable = self._usable.update(time_s, step_s, (left, right))
        self._first_seen_s = min(self._first_seen_s, time_s)
        blinked = self._blinking and not was_blinking and time_s - self._first_seen_s > SHORTEST_BLINK_S
        states = EyeStates((left, right), blinked, usable)
        if at_rest and not any(eye.shut for eye in states.usable_eyes):
            self._usual.learn(
                descriptions, np.array([step_s * (eye.trusted and eye.sure) for eye in states.eyes], "f4")
            )
        return states

    def _answers(self, descriptions: np.ndarray, step_s: float) -> list[list[float]]:
        inputs = {
            "descriptions": descriptions,
            "usual": self._usual.description,
            "step_s": np.full((2, 1), step_s, "f4"),
            "memory": self._memory,
        }
        answers, self._memory = self._session.run(None, inputs)
        return list(answers.tolist())
