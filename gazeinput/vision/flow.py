"""Move a face's landmarks to a later frame by optical flow, as one rigid body: a tenth of the mesh's cost."""

import math

import cv2
import numpy as np

from gazeinput.geometry import Array
from gazeinput.vision.face import EYE_CORNERS
from gazeinput.vision.patches import grey, warp

# Landmarks at several depths, so that a turn differs from a shift.
NOSE, BROWS = (4, 195, 168, 98, 327, 115, 344), (105, 334, 70, 300, 107, 336)
CHEEKS, UPPER_LIP = (50, 280, 117, 346), (61, 0, 291)
FOLLOWED = np.array([*NOSE, *BROWS, *CHEEKS, *UPPER_LIP, *EYE_CORNERS[0], *EYE_CORNERS[1]])
REACH_CM = 4.7  # their RMS distance from their middle, on the mean face
LOWER_LIP = [84, 17, 314]
# The face is shrunk to cells of about this size. Each is a whole number of pixels, so none is interpolated.
CELL_CM, CELLS, WINDOW_CELLS = 0.25, (60, 56), (9, 9)
ENOUGH = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 6, 0.02)  # rounds, or a step of this many cells
STRAY_CELLS = 0.16  # a point this far from the rigid motion counts half: it blinks, talks or is covered
LOST_CELLS = 1.0  # when half of the points are, the face is no longer what it was
SHORTEST_STEP_S = 0.01  # frames that come in a burst say little about speed
# How a point's x and y move with each of: right, down, nearer, roll, yaw, pitch. The rows are its 1, x, y and z.
_MOTIONS = np.array(
    [
        [(1, 0, 0, 0, 0, 0), (0, 1, 0, 0, 0, 0)],
        [(0, 0, 1, 0, 0, 0), (0, 0, 0, 1, 0, 0)],
        [(0, 0, 0, -1, 0, 0), (0, 0, 1, 0, 0, 0)],
        [(0, 0, 0, 0, 1, 0), (0, 0, 0, 0, 0, 1)],
    ],
    float,
).reshape(4, -1)


def _places_and_motions(points: Array) -> tuple[np.ndarray, Array]:
    """For points in cells from the face's middle: where they lie among the cells, and how each motion moves them."""
    places = (points[:, :2] + np.divide(CELLS, 2)).astype("f4")
    return places, (points @ _MOTIONS[1:] + _MOTIONS[0]).reshape(-1, 6)


class FaceFlow:
    """Every frame is compared with the first, so errors do not add up. Movements are pixels right + j down."""

    def __init__(self, image: np.ndarray, landmarks: Array, px_per_s: complex) -> None:
        """`px_per_s` is how the face has lately moved."""
        self.px_per_s, self.moved_px, self.turned_deg = px_per_s, 0j, 0.0
        self._centre = (landmarks[FOLLOWED].sum(axis=0) / len(FOLLOWED)).round()
        self._landmarks = landmarks - self._centre
        followed = self._landmarks[FOLLOWED]
        self._cell_px = max(round(cv2.norm(followed) / len(FOLLOWED) ** 0.5 / REACH_CM * CELL_CM), 1)
        followed /= self._cell_px
        self._points, self._motions = _places_and_motions(followed)
        self._plain_fit = np.linalg.solve(self._motions.T @ self._motions, self._motions.T)
        self._first = self._last = self._cells(image, 0j)
        self._motion: tuple[float, ...] = (0.0,) * 6

    @property
    def cm_per_s(self) -> float:
        return abs(self.px_per_s) / self._cell_px * CELL_CM

    def follow(self, image: np.ndarray, step_s: float) -> Array | None:
        """The landmarks in a frame that is `step_s` after the last; None if the face has changed too much to tell."""
        guess_px = self.moved_px + self.px_per_s * step_s
        guess_px = complex(round(guess_px.real), round(guess_px.imag))
        self._last = self._cells(image, guess_px)
        found, matched, _ = cv2.calcOpticalFlowPyrLK(
            self._first,
            self._last,
            self._points,
            self._points.copy(),
            winSize=WINDOW_CELLS,
            maxLevel=0,
            criteria=ENOUGH,
        )
        flow = (found - self._points).astype(float).ravel()
        strays = np.abs((flow - self._motions @ (self._plain_fit @ flow)).view(complex))
        if 2 * np.count_nonzero(matched.ravel() & (strays < LOST_CELLS)) < len(strays):
            return None
        weighted = self._motions.T / (STRAY_CELLS**2 + strays * strays).repeat(2)
        right, down, nearer, roll, yaw, pitch = np.linalg.solve(weighted @ self._motions, weighted @ flow).tolist()
        moved_px = guess_px + complex(right, down) * self._cell_px
        self.moved_px, self.px_per_s = moved_px, (moved_px - self.moved_px) / max(step_s, SHORTEST_STEP_S)
        self.turned_deg = math.degrees(math.hypot(roll, yaw, pitch))
        self._motion = (right, down, nearer, roll, yaw, pitch)
        turn = cv2.Rodrigues(np.array((-pitch, yaw, roll)))[0]
        return self._landmarks @ (turn.T * (1 + nearer)) + np.add(self._centre, (moved_px.real, moved_px.imag, 0))

    def lip_moved_cm(self) -> float:
        """How far the lower lip had moved against the rest of the face, in the last frame that was followed."""
        before, motions = _places_and_motions(self._landmarks[LOWER_LIP] / self._cell_px)
        rigid = before + (motions @ self._motion).reshape(-1, 2)
        found, *_ = cv2.calcOpticalFlowPyrLK(
            self._first, self._last, before, before.copy(), winSize=WINDOW_CELLS, maxLevel=1, criteria=ENOUGH
        )
        return float(np.hypot(*(found - rigid).T).mean()) * CELL_CM

    def _cells(self, image: np.ndarray, moved_px: complex) -> np.ndarray:
        """Each cell is the mean of four of its pixels, so the cost does not depend on the image's size."""
        (x, y, _), (width, height), half_px = self._centre.tolist(), CELLS, self._cell_px / 2
        left, top = x + moved_px.real - half_px * width - 0.25, y + moved_px.imag - half_px * height - 0.25
        fine = warp(image, np.array(((half_px, 0, left), (0, half_px, top))), 2 * width, 2 * height, cv2.INTER_NEAREST)
        return cv2.resize(grey(fine), CELLS, interpolation=cv2.INTER_AREA)
