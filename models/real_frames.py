"""Training records from real labelled frames, for those who have some."""

import math
from pathlib import Path

import numpy as np

from gazeinput.calibration.labels import read_labels
from gazeinput.capture.files import read_still
from gazeinput.capture.frames import upright
from gazeinput.config import load_config
from gazeinput.errors import GazeInputError
from gazeinput.geometry import Lens, angles, into
from gazeinput.pointing.screen import Setup
from gazeinput.vision.head import HeadFitter
from gazeinput.vision.lock import FaceLock
from gazeinput.vision.patches import cut, view_of
from models.dataset import RECORD, STORED
from models.scenes import LOOK_FRAMES


def read_person(folder: Path) -> np.ndarray:
    """One person's frames as sittings, the last filled up from the first.

    The folder has a `labels.csv` as for `gazeinput calibrate`, and a `setup.toml` with the screen's size and the lens.
    """
    config = load_config(folder / "setup.toml")
    lock = FaceLock()
    fitter = HeadFitter()
    setup = Setup.of(config.screen, config.camera)
    fov_deg = config.camera.horizontal_fov_deg
    if not setup.size_known or fov_deg is None:
        raise GazeInputError(f"{folder / 'setup.toml'}: needs width_cm, height_cm and horizontal_fov_deg")
    records = []
    for path, target in read_labels(folder / "labels.csv"):
        image = upright(read_still(path), "bgr", config.camera.mirrored, config.camera.rotation_deg)
        lock.reset()
        if not (mesh := lock.fit(image, 0, thorough=True)):
            continue
        lens = Lens.of_image(image.shape[1], image.shape[0], fov_deg, across_px=image.shape[1])
        fit = fitter.place(fitter.align(mesh.landmarks, lens)[0], lens)
        target_cm = np.array([*setup.screen.place_cm(target.x, target.y), 0]) if target else np.zeros(3)
        for side, eye_cm in enumerate(fit.eyes_cm):
            record = np.zeros((), RECORD)
            view = view_of(lens, eye_cm, fit.axes, side)
            record["patch"], record["head_deg"] = cut(image, view.footprint, STORED), view.head_deg
            record["gaze_deg"] = angles(into(view.axes, target_cm - eye_cm))
            record["gap_cm"] = np.nan
            records.append(record)
    if not records:
        raise GazeInputError(f"{folder / 'labels.csv'}: no still shows a face")
    return np.resize(np.array(records, RECORD), (math.ceil(len(records) / 2 / LOOK_FRAMES), LOOK_FRAMES, 2))
