"""Find the player's face and keep it, whoever else is in view."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from gazeinput.vision.face import Detector, Mesh, Mesher, Region

MIN_FACE_LOGIT = 0.0
REFIT_DISTANCE = 0.06  # of a region: a face this far off centre was cropped badly, so the mesh runs again
MAX_SIZE_STEP = 1.35  # between two fits; more means that the mesh has slipped onto something else
# After a loss, only a face about where the player was is taken. Then any face about as near; then any face.
SAME_PLACE_S, SAME_SIZE_S = 2.0, 20.0
CLAIM_PER_S = 3.0  # and each second of being followed earns only this long, so a passer-by earns little
RIVAL_CHECK_S = 1.0  # while following someone further back than the player was, look for the player this often
DOUBT_CHECK_S = 0.3  # after a jolt the mesh can settle on a nose for eyes; the detector looks again this often
SAME_PLACE, SAME_SIZE = 0.8, 1.45  # in regions; as a ratio


class FaceLock:
    def __init__(self) -> None:
        self._detector, self._mesher = Detector(), Mesher()
        self.reset()

    def reset(self) -> None:
        self._region: Region | None = None
        self._seen_s = self._checked_s = -math.inf
        self._locked_s = self._player_px = 0.0  # since when this face is followed; the nearest lasting face's size
        self._following = self.doubted = False  # `doubted`: the face may not be where it last was
        self._searches = 0

    def move(self, right_px: float, down_px: float) -> None:
        """The face is known to have moved this far since the last fit."""
        if region := self._region:
            self._region = replace(region, x_px=region.x_px + right_px, y_px=region.y_px + down_px)

    def fit(self, image: np.ndarray, time_s: float, thorough: bool) -> Mesh | None:
        """The player's landmarks. The detector runs only when the face is lost; `thorough` makes it look everywhere."""
        mesh = self._follow(image, self._region) if self._following and self._region else None
        if mesh is None:
            mesh = self._search(image, thorough, lambda found: self._may_be_player(found, time_s - self._seen_s))
        elif self.doubted and time_s - self._checked_s > DOUBT_CHECK_S:
            self._checked_s = time_s
            mesh = self._search(image, False, partial(_same_place, mesh.region)) or mesh
        elif mesh.region.size_px * SAME_SIZE < self._player_px and time_s - self._checked_s > RIVAL_CHECK_S:
            self._checked_s, least_px = time_s, SAME_SIZE * mesh.region.size_px
            mesh = self._search(image, False, lambda found: found.size_px > least_px) or mesh
        self._following, self.doubted = mesh is not None, False
        if mesh:
            if not (self._region and _same_place(self._region, mesh.region)) or time_s - self._seen_s > SAME_PLACE_S:
                self._locked_s = time_s
            if time_s - self._locked_s > SAME_PLACE_S:
                self._player_px = max(self._player_px, mesh.region.size_px)
            self._region, self._seen_s = mesh.region, time_s
        return mesh

    def _follow(self, image: np.ndarray, region: Region) -> Mesh | None:
        mesh = self._mesher.fit(image, region)
        if mesh.logit > MIN_FACE_LOGIT and region.distance(mesh.region) > REFIT_DISTANCE:
            mesh = self._mesher.fit(image, mesh.region)
        return mesh if mesh.logit > MIN_FACE_LOGIT and _ratio(region, mesh.region) < MAX_SIZE_STEP else None

    def _search(self, image: np.ndarray, thorough: bool, wanted: Callable[[Region], bool]) -> Mesh | None:
        height, width = image.shape[:2]
        whole = Region((width - 1) / 2, (height - 1) / 2, max(width, height))
        # The detector misses small faces, so every fourth search is a closer look at the middle.
        areas = [whole, replace(whole, size_px=0.45 * whole.size_px)]
        self._searches += 1
        for area in areas if thorough else [areas[self._searches % 4 == 0]]:
            for candidate in self._detector.find(image, area):
                rough = self._mesher.fit(image, candidate)
                mesh = self._follow(image, rough.region) if rough.logit > MIN_FACE_LOGIT else None
                if mesh and wanted(mesh.region):
                    return mesh
        return None

    def _may_be_player(self, found: Region, lost_s: float) -> bool:
        last = self._region
        if last is None or lost_s > min(SAME_SIZE_S, CLAIM_PER_S * (self._seen_s - self._locked_s)):
            return True
        if lost_s > SAME_PLACE_S:
            return found.size_px * SAME_SIZE > last.size_px
        return _same_place(last, found)


def _same_place(a: Region, b: Region) -> bool:
    return _ratio(a, b) < SAME_SIZE and a.distance(b) < SAME_PLACE


def _ratio(a: Region, b: Region) -> float:
    return max(a.size_px, b.size_px) / max(min(a.size_px, b.size_px), 1e-6)
