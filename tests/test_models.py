"""The renderer and the training. They need the development set and parts of the `train` extra."""

import numpy as np
import pytest

from benchmarks.data import DATA, HEAD
from gazeinput.vision.eyes import EYE_NETWORK, GAZE
from gazeinput.vision.runtime import load
from tests.helpers import needs_data

pytest.importorskip("moderngl")

from benchmarks import gesture_sweep
from benchmarks.studio import MIDDLE, MONITOR, Studio, winking
from gazeinput.events import Point
from models import dataset
from models.batches import LID_FRAMES, filmed
from models.real_frames import read_person

pytestmark = needs_data


@pytest.fixture(scope="module")
def sittings(tmp_path_factory):
    people = range(dataset.UNSEEN_SEED, dataset.UNSEEN_SEED + 8)
    return dataset.rendered_set(HEAD, tmp_path_factory.mktemp("renders"), "looks", people)


def test_the_shipped_network_agrees_with_the_renderer_s_labels(sittings):
    session, rng, read, true = load(EYE_NETWORK), np.random.default_rng(0), [], []
    for sitting in sittings:
        eye = filmed(sitting[1:-LID_FRAMES, 0], rng)
        read_deg = session.run(None, {"patches": eye["patch"], "head_deg": eye["head_deg"].astype("f4")})[0][:, GAZE]
        read.extend(read_deg - read_deg.mean(axis=0))  # each one's bias is for calibration to find
        true.extend(eye["gaze_deg"] - eye["gaze_deg"].mean(axis=0))
    for axis in 0, 1:
        assert np.corrcoef(np.array(read)[:, axis], np.array(true)[:, axis])[0, 1] > 0.95
    assert EYE_NETWORK.stat().st_size < 1e6


@pytest.fixture(scope="module")
def swept():
    return list(gesture_sweep.sweep(people=[0], runs_each=1))


def test_a_quick_part_of_the_sweep_finds_the_eye_gestures_with_no_false_command(swept):
    assert np.mean([o.found for o in swept if o.found is not None and o.act != "mouth_open"]) >= 0.95
    assert [o for o in swept if set(o.false) - {"blink"}] == []


@pytest.mark.xfail(reason="missed: a mouth under a lowered head reads too narrow, and quick squints read as blinks")
def test_a_quick_part_of_the_sweep_finds_the_mouth_too_and_no_false_blink(swept):
    assert np.mean([o.found for o in swept if o.act == "mouth_open"]) >= 0.95
    assert [o for o in swept if o.false] == []


@pytest.mark.parametrize("lids", [(1, 0), (1, 1)])
def test_a_gesture_that_is_held_for_a_minute_stays_held_and_then_ends(lids):
    studio = Studio(1)
    studio.fps = 10
    studio.show(studio.picture(), 10)
    assert all(sample.held for sample in studio.show(studio.picture(expression=winking(*lids)), 600)[10:])
    studio.show(studio.picture(), 4)
    assert [gesture.phase for gesture in studio.gestures] == ["start", "end"]


def test_a_rendered_player_calibrates_though_they_look_at_the_screen_for_the_lens():
    studio, place = Studio(2, MONITOR, head_follows=0.3), Point(0.3, 0.2)
    assert studio.calibrate_quickly(first_look=MIDDLE)
    assert np.hypot(*studio.degrees(studio.show(studio.picture(place), 15), place)[-1]) < 3


def test_a_camera_35_degrees_below_the_face_is_no_turned_head():
    studio = Studio(3)
    assert studio.show(studio.picture(Point(0.5, -1.8), pose=(0, 35, 0)), 30)[-1].active


def test_real_frames_get_labels_in_the_same_frame_as_renders(tmp_path):
    tablet = DATA / "gaze/tablet"
    (tmp_path / "setup.toml").write_bytes((tablet / "setup.toml").read_bytes())
    (tmp_path / "labels.csv").write_text(f"file,x,y\n{tablet}/calibration/000.jpg,0.1,0.1")
    left, right = read_person(tmp_path)["gaze_deg"][0, 0]
    # The top left is outward for the left eye and inward for the right, from 30 cm.
    assert (*left, *right) == pytest.approx((-15, -6, 15, -6), abs=2.5)


def test_a_stopped_training_goes_on_to_the_same_weights(sittings, tmp_path, monkeypatch):
    pytest.importorskip("torch")
    train = pytest.importorskip("models.train")
    monkeypatch.setattr("models.training.CHECKPOINT_STEPS", 2)
    train.train_eyes(sittings, 4, 0, tmp_path / "whole.pt", tmp_path / "whole.onnx")
    real_batch, allowed = train.batches.random_batch, iter(range(3))
    with monkeypatch.context() as patch, pytest.raises(StopIteration):
        patch.setattr(train.batches, "random_batch", lambda *args: (next(allowed), real_batch(*args))[1])
        train.train_eyes(sittings, 4, 0, tmp_path / "stopped.pt", tmp_path / "stopped.onnx")
    train.train_eyes(sittings, 4, 0, tmp_path / "stopped.pt", tmp_path / "stopped.onnx")
    assert (tmp_path / "stopped.onnx").read_bytes() == (tmp_path / "whole.onnx").read_bytes()
