"""The player's own open eyes, which every frame is compared with. Training uses this too."""

import numpy as np

from gazeinput.observation import DESCRIPTION_SIZE

MEMORY_S = 6.0  # of open eyes
KNOWN_AFTER_S = 0.15
LONGEST_STEP_S = 0.25  # frames further apart are taken as this far


class UsualEyes:
    """A mean of descriptions. `shape` is that of the eyes: (2,) for one player."""

    def __init__(self, shape: tuple[int, ...] = (2,)) -> None:
        self._seen_s = np.full((*shape, 1), 1e-6, "f4")
        # The last number is how well the eye is known, from 0 to 1.
        self.description = np.zeros((*shape, DESCRIPTION_SIZE + 1), "f4")

    def learn(self, descriptions: np.ndarray, open_s: np.ndarray) -> None:
        """`open_s` is, for each eye, for how long it looked like that while it was open."""
        open_s = open_s[..., None]
        usual = self.description[..., :-1]
        self._seen_s = np.minimum(self._seen_s + open_s, MEMORY_S)
        usual += (descriptions - usual) * (open_s / self._seen_s)
        self.description[..., -1:] = self._seen_s / (self._seen_s + KNOWN_AFTER_S)
