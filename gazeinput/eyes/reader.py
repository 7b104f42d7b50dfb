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
KIND, GAP_SHARE, TRUSTED, BLINKED = slice(0, 5), 5, 6, 7
SHORTEST_BLINK_S = 0.21  # until it is told: lids that open sooner after a face is met were not seen to close
BLINK_TOLD, BLINK_OVER = 0.8, 0.3  # probabilities: one blink is told once


class StateReader:
    def __init__(self, choice: EyeChoice = "auto") -> None:
        self._session, self._choice = load(STATE_NETWORK), choice
        self.meet()

    def meet(self) -> None:
        """The next frame is of somebody new."""
        self._usual, self._usable = UsualEyes(), UsableEyes(self._choice)
        self._memory = np.zeros((1, 2, MEMORY_SIZE), "f4")
        self._time_s, self._met_s = -np.inf, np.inf
        self._blinking = False

    def update(self, time_s: float, descriptions: np.ndarray, at_rest: bool) -> EyeStates:
        """The usual eyes are learnt only `at_rest`, so that a gesture never becomes usual, however long it is held."""
        step_s, self._time_s = min(max(time_s - self._time_s, 0.004), LONGEST_STEP_S), time_s
        rows = self._answers(descriptions, step_s)
        left, right = (EyeState.likeliest(row[KIND], row[GAP_SHARE], row[TRUSTED] > 0.5) for row in rows)
        was_blinking, self._blinking = self._blinking, rows[0][BLINKED] > (BLINK_OVER if self._blinking else BLINK_TOLD)
        usable = self._usable.update(time_s, step_s, (left, right))
        self._met_s = min(self._met_s, time_s)
        blinked = self._blinking and not was_blinking and time_s - self._met_s > SHORTEST_BLINK_S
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
