"""The ICT-FaceKit head, prepared for rendering.

The model's own frame is used throughout: cm, x toward its left eye, y up, z out of its face.
"""

from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from scipy import sparse
from scipy.spatial import KDTree

SKIN, BACK, LEFT_BALL, RIGHT_BALL = 0, 1, 4, 6  # materials
SIDE_SIGN = (1.0, -1.0)  # x of the left and the right eye
INNER_CORNER, OUTER_CORNER = 42, 45  # of the left eye, among the 68 landmarks
LID_COLUMNS_CM = np.linspace(2.15, 4.3, 9)  # where the lid margins are sampled
RASTER_PX_PER_CM = 60
RASTER_HALF_CM = 13


def sphere_directions(count: int) -> np.ndarray:
    """Unit vectors spread evenly over the sphere, on a Fibonacci spiral."""
    z = 1 - (2 * np.arange(count) + 1) / count
    turn = np.arange(count) * np.pi * (3 - np.sqrt(5))
    return np.stack([np.sqrt(1 - z * z) * np.cos(turn), np.sqrt(1 - z * z) * np.sin(turn), z], 1).astype("f4")


class LidSkin(NamedTuple):
    """The skin that goes along with a lid's margin."""

    vertices: np.ndarray
    shares: np.ndarray  # those vertices x the margin's: how far each follows each


class HeadModel:
    """Shapes, lid margins and precomputed shadows. With `eyes_only`, just the band that eye patches show."""

    def __init__(self, path: Path, eyes_only: bool) -> None:
        data = np.load(path)
        neutral = data["neutral"]
        triangles = data["triangles"]
        material = data["triangle_material"]
        depth = _depth_map(neutral, triangles[material == SKIN])
        centres = neutral[triangles].mean(1)
        keep = np.isin(material, (LEFT_BALL, RIGHT_BALL)) & (centres[:, 2] > 7.9)
        if eyes_only:
            keep |= (material <= BACK) & (centres[:, 1] > -0.3) & (centres[:, 1] < 10.5) & (centres[:, 2] > 3.5)
        else:
            keep |= material <= BACK
        used, renumbered = np.unique(triangles[keep], return_inverse=True)
        self.triangles = renumbered.reshape(-1, 3).astype("i4")
        self.neutral = neutral[used]
        self.identities = np.ascontiguousarray(data["identities"][:, used], "f4")
        expressions = np.ascontiguousarray(data["expressions"][:, used], "f4")
        self.expressions = dict(zip(data["expression_names"], expressions, strict=True))
        self.is_ball = np.isin(used, triangles[material > BACK])
        corners = np.searchsorted(used, data["landmarks"][[INNER_CORNER, OUTER_CORNER]])
        upper, lower = self._lid_margins(depth, corners)
        mirror = self._nearest_skin(self.neutral * (-1, 1, 1))
        self.upper, self.lower = (upper, mirror[upper]), (lower, mirror[lower])  # vertices, inner corner first
        self.upper_skin = [self._lid_skin(own, other, 1) for own, other in zip(self.upper, self.lower, strict=True)]
        self.lower_skin = [self._lid_skin(own, other, -1) for own, other in zip(self.lower, self.upper, strict=True)]
        x, y, z = self.neutral.T
        self.in_mouth = (np.abs(x) < 3.8) & (np.abs(y + 4) < 3) & (z > 0) & (z < _lookup(depth, self.neutral) - 1)
        self.directions = sphere_directions(96)
        self.clearance = _clearance(self.neutral, self.directions, depth)
        count = len(self.triangles)
        self._touches = sparse.csr_array(
            (np.ones(3 * count, "f4"), (self.triangles.ravel(), np.arange(count).repeat(3)))
        )

    def normals(self, vertices: np.ndarray) -> np.ndarray:
        a, b, c = (vertices.take(corner, axis=0) for corner in self.triangles.T)
        normals = self._touches @ np.cross(b - a, c - a)
        return normals / (np.sqrt(np.einsum("ij,ij->i", normals, normals))[:, None] + 1e-12)

    def _lid_skin(self, margin: np.ndarray, other_margin: np.ndarray, outward: int) -> LidSkin:
        x, y, _ = self.neutral.T
        sign = np.sign(x[margin[0]])
        near = np.flatnonzero(~self.is_ball & (np.abs(sign * x - 3.15) < 1.35) & (np.abs(y - 3.5) < 2))
        order = np.argsort(x[margin])
        between = np.stack([np.interp(x[near], x[margin][order], unit[order]) for unit in np.eye(len(margin))], 1)
        own_y = between @ y[margin]
        other_y = between @ y[other_margin]
        weight = np.exp(-((np.maximum(outward * (y[near] - own_y), 0) / 0.7) ** 2))
        weight *= outward * (y[near] - (own_y + other_y) / 2) > 0
        return LidSkin(near, weight[:, None] * between)

    def _nearest_skin(self, points: np.ndarray) -> np.ndarray:
        skin = np.flatnonzero(~self.is_ball)
        return skin[KDTree(self.neutral[skin, : points.shape[1]]).query(points)[1]]

    def _lid_margins(self, depth: np.ndarray, corners: np.ndarray) -> list[np.ndarray]:
        """The left eye's upper and lower margin: the vertices on the edge of the hole, as seen from the front."""
        heights = np.linspace(2.7, 4.3, 200)
        edges = []
        for x in LID_COLUMNS_CM:
            hole = heights[_lookup(depth, np.stack([np.full(200, x), heights], 1)) < 8]
            edges.append([(x, hole.max()), (x, hole.min())])
        front = np.flatnonzero(~self.is_ball & (self.neutral[:, 2] > 8.4))
        tree = KDTree(self.neutral[front, :2])
        found = [front[tree.query(edge)[1]] for edge in np.array(edges).swapaxes(0, 1)]
        return [np.array([corners[0], *margin, corners[1]]) for margin in found]


def _depth_map(vertices: np.ndarray, triangles: np.ndarray) -> np.ndarray:
    """The face's z as seen from the front, painted from back to front."""
    depth = np.full((2 * RASTER_HALF_CM * RASTER_PX_PER_CM,) * 2, -20, "f4")
    corners = vertices[triangles]
    for triangle in corners[np.argsort(corners[..., 2].mean(1))]:
        pixels = np.rint((triangle[:, :2] + RASTER_HALF_CM) * RASTER_PX_PER_CM).astype("i4")
        cv2.fillConvexPoly(depth, pixels, float(triangle[:, 2].mean()))
    return depth


def _lookup(depth: np.ndarray, points: np.ndarray) -> np.ndarray:
    pixels = np.rint((points[..., :2] + RASTER_HALF_CM) * RASTER_PX_PER_CM).astype(int).clip(0, len(depth) - 1)
    return depth[pixels[..., 1], pixels[..., 0]]


def _clearance(vertices: np.ndarray, directions: np.ndarray, depth: np.ndarray) -> np.ndarray:
    """Vertices x directions: the slope by which a ray of light clears the brow and nose. Lids are shaded apart."""
    least = np.ones((len(vertices), len(directions)), "f4")
    for reach_cm in np.geomspace(0.7, 7, 12):
        points = vertices[:, None] + reach_cm * directions
        least = np.minimum(least, (points[..., 2] - _lookup(depth, points)) / reach_cm)
    return np.where(vertices[:, 2:] > 6, least, 1).astype("f4")
