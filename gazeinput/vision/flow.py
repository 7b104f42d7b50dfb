"""Follow a face from the mesh's last run by optical flow, as one rigid body: a tenth of the mesh's cost."""

import math

import cv2
import numpy as np

from gazeinput.geometry import Array, pose_angles, rotation
from gazeinput.vision.face import EYE_CORNERS
from gazeinput.vision.head import MeshPose
from gazeinput.vision.pixels import grey, warp

# Landmarks at several depths, so that a turn differs from a shift.
NOSE = (4, 195, 168, 98, 327, 115, 344)
BROWS = (105, 334, 70, 300, 107, 336)
CHEEKS = (50, 280, 117, 346)
MOUTH_CORNERS = (61, 291)
UPPER_LIP = 0
RIGID = (*NOSE, *BROWS, *CHEEKS, *MOUTH_CORNERS, UPPER_LIP, *EYE_CORNERS[0], *EYE_CORNERS[1])
LOWER_LIP = (84, 17, 314)  # followed too, but only to notice that it moves
FOLLOWED = np.array([*RIGID, *LOWER_LIP])
# A part that has moved this many cm against the rest, on average, has changed the expression.
EXPRESSIVE_CM = {LOWER_LIP: 0.4, MOUTH_CORNERS: 0.25, BROWS: 0.2}
# The face is shrunk to cells of about this size. Each is a whole number of pixels, so none is interpolated.
CELL_CM = 0.25
CELLS = (60, 56)
WINDOW_CELLS = (9, 9)
STOP_CRITERIA = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 6, 0.02)  # rounds, or a step of this many cells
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
_IS_RIGID = np.isin(FOLLOWED, RIGID)
# From each point's stray in cells to each part's share of its limit.
_EXPRESSION = np.array([np.isin(FOLLOWED, part) * CELL_CM / cm / len(part) for part, cm in EXPRESSIVE_CM.items()])


class FaceFlow:
    """Every frame is compared with the first, so errors do not add up. Movements are pixels right + j down."""

    def __init__(self, image: np.ndarray, landmarks: Array, pose: MeshPose, px_per_s: complex) -> None:
        """`px_per_s` is how the face has lately moved."""
        self.px_per_s = px_per_s
        self.moved_px = 0j
        self.turned_deg = 0.0
        followed = landmarks[FOLLOWED]
        centre = (followed[: len(RIGID)].sum(axis=0) / len(RIGID)).round()
        self._centre_px = complex(*centre[:2])
        self._cell_px = max(round(pose.px_per_cm * CELL_CM), 1)
        in_cells = (followed - centre) / self._cell_px
        self._points = (in_cells[:, :2] + np.divide(CELLS, 2)).astype("f4")
        self._motions = (in_cells @ _MOTIONS[1:] + _MOTIONS[0]).reshape(-1, 6)
        self._rigid_motions = self._motions.T * _IS_RIGID.repeat(2)
        plain_fit = np.linalg.solve(self._rigid_motions @ self._motions, self._rigid_motions)
        self._to_strays = np.eye(len(self._motions)) - self._motions @ plain_fit
        self._strays = np.zeros(len(FOLLOWED))
        self._first = self._cells(image, 0j)
        self._px_per_cm = pose.px_per_cm
        self._turn = rotation(*pose[:3])
        self._eyes = (landmarks[np.array(EYE_CORNERS)].sum(axis=1) / 2 - centre).tolist()

    @property
    def cm_per_s(self) -> float:
        return abs(self.px_per_s) / self._px_per_cm

    def has_new_expression(self) -> bool:
        """Whether the lips or brows had moved against the rest of the face, in the last frame that was followed."""
        return bool(max((_EXPRESSION @ self._strays).tolist()) > 1)

    def follow(self, image: np.ndarray, step_s: float) -> MeshPose | None:
        """The pose in a frame that is `step_s` after the last; None if the face has changed too much to tell."""
        guess_px = self.moved_px + self.px_per_s * step_s
        guess_px = complex(round(guess_px.real), round(guess_px.imag))
        if (motion := self._motion_to(self._cells(image, guess_px))) is None:
            return None
        right, down, nearer, roll, yaw, pitch = motion
        moved_px = guess_px + complex(right, down) * self._cell_px
        self.px_per_s = (moved_px - self.moved_px) / max(step_s, SHORTEST_STEP_S)
        self.moved_px = moved_px
        self.turned_deg = math.degrees(math.hypot(roll, yaw, pitch))
        left_px, right_px = (
            self._centre_px + moved_px + complex(x, y) * complex(1 + nearer, roll) + z * complex(yaw, pitch)
            for x, y, z in self._eyes
        )
        turn = cv2.Rodrigues(np.array((pitch, -yaw, roll)))[0]  # the image's x and y run against the lens frame's
        return MeshPose(*pose_angles(turn @ self._turn), self._px_per_cm * (1 + nearer), left_px, right_px)

    def _motion_to(self, cells: np.ndarray) -> list[float] | None:
        """As in _MOTIONS."""
        found, matched, _ = cv2.calcOpticalFlowPyrLK(
            self._first,
            cells,
            self._points,
            self._points.copy(),
            winSize=WINDOW_CELLS,
            maxLevel=0,
            criteria=STOP_CRITERIA,
        )
        flow = np.subtract(found, self._points, dtype=float).ravel()
        self._strays = strays = np.abs((self._to_strays @ flow).view(complex))
        if 2 * np.count_nonzero(matched.ravel() & (strays < LOST_CELLS)) < len(strays):
            return None
        weighted = self._rigid_motions / (STRAY_CELLS**2 + strays * strays).repeat(2)
        return list(cv2.solve(weighted @ self._motions, weighted @ flow[:, None])[1].ravel().tolist())

    def _cells(self, image: np.ndarray, moved_px: complex) -> np.ndarray:
        """Each cell is the mean of four of its pixels, so the cost does not depend on the image's size."""
        width, height = CELLS
        half_px = self._cell_px / 2
        corner = self._centre_px + moved_px - half_px * complex(width, height) - (0.25 + 0.25j)
        to_image = np.array(((half_px, 0, corner.real), (0, half_px, corner.imag)))
        fine = warp(image, to_image, 2 * width, 2 * height, cv2.INTER_NEAREST)
        return cv2.resize(grey(fine), CELLS, interpolation=cv2.INTER_AREA)
