"""A blink is a quick dip of both lids that comes back."""

from collections import deque

from gazeinput.intent.lids import Lid

BEFORE_S = 0.14  # a lid that closes more slowly than this is following the gaze down
BEGINS, DEPTH = 0.78, 0.64  # shares of the gap just before: many natural blinks do not close fully
EACH_EYE_DEPTH = 0.8  # both eyes take part, unlike in a wink
LEAST_GAP_BEFORE = 0.52  # of the usual gap: narrower eyes flicker
WIDEST_GAP = 1.1  # of the usual gap: eyes that come back from a stare have not blinked
SHALLOW, SHALLOW_S = 0.45, 0.21  # a dip that leaves an eye this open is a glance down, unless it is this brief
RETURNS, LEAST_RISE = 0.5, 0.18  # of the way back up; of the usual gap


class Blinks:
    def __init__(self) -> None:
        self._recent: deque[tuple[float, list[float]]] = deque()
        self._began_s: float | None = None
        self._before: list[float] = []
        self._lowest: list[float] = []

    def update(self, time_s: float, lids: list[Lid], longest_s: float) -> bool:
        """`lids` are those in view. True on the frame where a blink is over."""
        gaps, blinked = [min(lid.gap, WIDEST_GAP) for lid in lids], False
        while self._recent and (time_s - self._recent[0][0] > BEFORE_S or len(self._recent[0][1]) != len(gaps)):
            self._recent.popleft()
        if self._began_s is None:
            before = max((earlier for _, earlier in self._recent), key=sum, default=gaps)
            if sum(gaps) < BEGINS * sum(before) and sum(before) > LEAST_GAP_BEFORE * len(gaps):
                self._began_s, self._before, self._lowest = time_s, before, gaps
        elif time_s - self._began_s > longest_s or len(gaps) != len(self._before):
            self._began_s = None
        else:
            self._lowest = lowest = min(self._lowest, gaps, key=sum)
            if sum(gaps) - sum(lowest) > max(RETURNS * (sum(self._before) - sum(lowest)), LEAST_RISE * len(gaps)):
                wider = max(low / max(high, 0.01) for low, high in zip(lowest, self._before, strict=True))
                both = wider < (EACH_EYE_DEPTH if time_s - self._began_s < SHALLOW_S else SHALLOW)
                blinked, self._began_s = both and sum(lowest) < DEPTH * sum(self._before), None
                self._recent.clear()
        self._recent.append((time_s, gaps))
        return blinked
