"""Let recorded things happen at their own pace."""

import time

LONGEST_PAUSE_S = 5.0  # a longer gap in the timestamps is a break in the recording


class Pace:
    """After a delay it goes on from where it was, and does not rush to catch up."""

    def __init__(self, speed: float) -> None:
        self._speed = speed
        self._last: tuple[float, float] | None = None  # a recorded time, and when it was due

    def wait_for(self, time_s: float, timeout_s: float) -> bool:
        """Sleep until the recorded `time_s` is due. False if it still is not after `timeout_s`."""
        now_s = time.perf_counter()
        recorded_s, due_s = self._last or (time_s, now_s)
        due_s = max(due_s + min(max(time_s - recorded_s, 0), LONGEST_PAUSE_S) / self._speed, now_s - timeout_s)
        if due_s > now_s:
            time.sleep(min(due_s - now_s, timeout_s))
        if due_s - now_s > timeout_s:
            return False
        self._last = (time_s, due_s)
        return True
