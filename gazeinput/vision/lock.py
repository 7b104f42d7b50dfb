"""Find the player's face and keep it, whoever else is in view."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from gazeinput.vision.claim import Claim, same_place
from gazeinput.vision.face import Detector, Mesh, Mesher, Region

MIN_FACE_LOGIT = 0.0
REFIT_DISTANCE = 0.06  # of a region: a face this far off centre was cropped badly, so the mesh runs again
MAX_SIZE_STEP = 1.35  # between two fits; more means that the mesh has slipped onto something else
DOUBT_CHECK_S = 0.3  # after a jolt the mesh can settle on a nose for eyes; the detector looks again this often
OTHER_FACE = 0.25  # of a region: a face that is found nearer than this to the followed one is that one


class FaceLock:
    def __init__(self) -> None:
        self._detector = Detector()
        self._mesher = Mesher()
        self.reset()

    def reset(self) -> None:
        self.claim = Claim()
        self.doubted = False  # the face may not be where it last was
        self._region: Region | None = None  # of the face that is being followed
        self._checked_s = -math.inf
        self._searches = 0

    def move(self, right_px: float, down_px: float) -> None:
        """The face is known to have moved this far since the last fit."""
        if region := self._region:
            self._region = replace(region, x_px=region.x_px + right_px, y_px=region.y_px + down_px)

    def fit(self, image: np.ndarray, time_s: float, thorough: bool) -> Mesh | None:
        """The player's landmarks. The detector runs only when the face is lost or in doubt.

        `thorough` makes it look everywhere.
        """
        mesh = followed = self._follow(image, self._region) if self._region else None
        if followed is None:
            faces = self._meshes(image, self._detect(image, thorough))
            mesh = next((face for face in faces if self.claim.may_take_over(face.region, time_s)), None)
        elif self.doubted and time_s - self._checked_s > DOUBT_CHECK_S:
            self._checked_s = time_s
            faces = self._meshes(image, self._detect(image, thorough=False))
            mesh = followed = next((face for face in faces if same_place(followed.region, face.region)), followed)
        elif self.claim.check_is_due(time_s):
            mesh = self._successor(image, followed.region, time_s) or followed
        self._region = mesh.region if mesh else None
        self.doubted = False
        if mesh:
            self.claim.follow(mesh.region, time_s, found_anew=mesh is not followed)
        return mesh

    def _successor(self, image: np.ndarray, own: Region, time_s: float) -> Mesh | None:
        candidates = (found for found in self._detect(image, thorough=False) if own.distance(found) > OTHER_FACE)
        others = {
            face.region: face for face in self._meshes(image, candidates) if own.distance(face.region) > OTHER_FACE
        }
        successor = self.claim.successor(own, list(others), time_s)
        return others[successor] if successor else None

    def _follow(self, image: np.ndarray, region: Region) -> Mesh | None:
        mesh = self._mesher.fit(image, region)
        if mesh.logit > MIN_FACE_LOGIT and region.distance(mesh.region) > REFIT_DISTANCE:
            mesh = self._mesher.fit(image, mesh.region)
        return mesh if mesh.logit > MIN_FACE_LOGIT and region.ratio(mesh.region) < MAX_SIZE_STEP else None

    def _detect(self, image: np.ndarray, thorough: bool) -> Iterator[Region]:
        height, width = image.shape[:2]
        whole = Region((width - 1) / 2, (height - 1) / 2, max(width, height))
        # The detector misses small faces, so every fourth search is a closer look at the middle.
        areas = [whole, replace(whole, size_px=0.45 * whole.size_px)]
        self._searches += 1
        for area in areas if thorough else [areas[self._searches % 4 == 0]]:
            yield from self._detector.find(image, area)

    def _meshes(self, image: np.ndarray, candidates: Iterator[Region]) -> Iterator[Mesh]:
        for candidate in candidates:
            rough = self._mesher.fit(image, candidate)
            if rough.logit > MIN_FACE_LOGIT and (mesh := self._follow(image, rough.region)):
                yield mesh
