"""Which face is the player's: the one that is being followed, unless it is a picture or sits in for somebody."""

import math

from gazeinput.vision.face import Region

# After a loss, only a face about where the player was is taken. Then any face about as near; then any face.
SAME_PLACE_S = 2.0
SAME_SIZE_S = 20.0
CLAIM_PER_S = 3.0  # and each second of being followed earns only this long, so a passer-by earns little
SAME_PLACE = 0.8  # in regions
SAME_SIZE = 1.45  # as a ratio
NEARER = 1.1  # the ratio from which one face is nearer than another
SAME_SEAT = 0.4  # in regions
SEAT_S = 3.0  # where the player sits is averaged over this long, so that ducking out does not move it
KEPT_SEAT_S = 300.0  # for so long, a player who lost the lock gets it back
ALIVE_MOVE = 0.025  # of a region, about 7 mm: a face that moves this far is alive, as is one that blinks
# A face with no sign of life for this long gives way to one that is nearer; then also to any that moves.
PICTURE_S = 2.5
SURE_PICTURE_S = 15.0
RIVAL_CHECK_S = 1.0


class Claim:
    def __init__(self) -> None:
        self.number = 0  # counts the faces that were followed
        self.last: Region | None = None
        self._seat = self._rest = Region(0, 0, 1)  # `_rest`: where the face last moved
        self._seen_s = self._checked_s = self._alive_s = -math.inf
        self._locked_s = 0.0
        self._displaced: tuple[Region, float] | None = None  # the seat of a player who lost the lock, and when
        self._faces: list[Region] = []  # all that the last check found

    def follow(self, region: Region, time_s: float, found_anew: bool) -> None:
        """The lock is on this face now. `found_anew` if the detector found it."""
        if found_anew and (time_s - self._seen_s > SAME_PLACE_S or not _in_seat(self.last, region)):
            self._hand_over(region, time_s)
        share = min((time_s - self._seen_s) / SEAT_S, 1)
        self._seat = self._seat.toward(region, share)
        if _has_moved(self._rest, region):
            self._rest = region
            self._alive_s = time_s
        self.last = region
        self._seen_s = time_s

    def note_blink(self) -> None:
        """The face has just blinked."""
        self._alive_s = self._seen_s

    def may_take_over(self, found: Region, time_s: float) -> bool:
        """Whether this face is taken for the one that is lost."""
        lost_s = time_s - self._seen_s
        if self.last is None or lost_s > min(SAME_SIZE_S, CLAIM_PER_S * (self._seen_s - self._locked_s)):
            return True
        if lost_s > SAME_PLACE_S:
            return found.size_px * SAME_SIZE > self.last.size_px
        return same_place(self.last, found)

    def check_is_due(self, time_s: float) -> bool:
        """Whether to look for other faces, which costs a run of the detector."""
        if self._displaced and time_s - self._displaced[1] > KEPT_SEAT_S:
            self._displaced = None
        doubtful = self._displaced is not None or self._may_be_picture(time_s)
        return doubtful and time_s - self._checked_s > RIVAL_CHECK_S

    def successor(self, own: Region, others: list[Region], time_s: float) -> Region | None:
        """The one of the other faces in view that has a better claim."""
        before = self._faces
        self._faces = [own, *others]
        self._checked_s = time_s
        lifeless_s = time_s - max(self._alive_s, self._locked_s)
        for other in others:
            nearer = other.size_px > NEARER * own.size_px
            replaces_picture = self._may_be_picture(time_s) and (
                nearer or (lifeless_s > SURE_PICTURE_S and bool(before))
            )
            seat = self._displaced[0] if self._displaced else None
            returns = seat is not None and (_in_seat(seat, other) or (nearer and NEARER * own.size_px < seat.size_px))
            if (replaces_picture or returns) and all(_has_moved(face, other) for face in before):
                self._displaced = None
                self._alive_s = -math.inf
                return other
        return None

    def _may_be_picture(self, time_s: float) -> bool:
        return time_s - self._locked_s > PICTURE_S and time_s - self._alive_s > SURE_PICTURE_S

    def _hand_over(self, region: Region, time_s: float) -> None:
        played = self._seen_s - self._locked_s > SAME_PLACE_S and self._seen_s - self._alive_s < SURE_PICTURE_S
        if played and not self._displaced:
            self._displaced = (self._seat, time_s)
        if self._displaced and _in_seat(self._displaced[0], region):
            self._displaced = None
        self.number += 1
        self._seat = self._rest = region
        self._locked_s = self._checked_s = time_s
        self._alive_s = -math.inf


def same_place(a: Region, b: Region) -> bool:
    return a.ratio(b) < SAME_SIZE and a.distance(b) < SAME_PLACE


def _in_seat(seat: Region | None, face: Region) -> bool:
    return seat is not None and seat.ratio(face) < NEARER and seat.distance(face) < SAME_SEAT


def _has_moved(before: Region, now: Region) -> bool:
    return before.distance(now) > ALIVE_MOVE
