"""The renderer and the training. They need ../shared and parts of the `train` extra."""

import numpy as np
import pytest

from gazeinput.vision.eyes import EYE_NETWORK, GAZE, OPENNESS
from gazeinput.vision.runtime import load
from tests.helpers import SHARED, needs_shared

pytest.importorskip("moderngl")

from models import dataset
from models.augment import augment
from models.real_frames import read_person

pytestmark = needs_shared


@pytest.fixture(scope="module")
def records(tmp_path_factory):
    people = range(dataset.UNSEEN_SEED, dataset.UNSEEN_SEED + 6)
    return dataset.rendered_set(SHARED / "data/render/ict-head.npz", tmp_path_factory.mktemp("renders"), people)


def test_the_shipped_network_agrees_with_the_renderer_s_labels(records):
    rng = np.random.default_rng(0)
    examples = [example for pair in records.reshape(-1, 2) for example in augment(pair, rng, 1, hide=False)]
    patches, heads, gaze, openness = (
        np.array([e[key] for e in examples]) for key in ("patch", "head_deg", "gaze_deg", "openness")
    )
    (readings,) = load(EYE_NETWORK).run(None, {"patches": patches, "head_deg": heads.astype("f4")})
    read_deg = readings[:, GAZE]
    for person in np.unique(records["person"]):  # each one's bias is for calibration to find
        own = (records["person"] == person) & (openness > 0.5)
        read_deg[own] += np.median(gaze[own] - read_deg[own], axis=0)
    for read, true in zip(read_deg[openness > 0.5].T, gaze[openness > 0.5].T, strict=True):
        assert np.corrcoef(read, true)[0, 1] > 0.9
    assert np.corrcoef(readings[:, OPENNESS], openness)[0, 1] > 0.85
    assert EYE_NETWORK.stat().st_size < 1e6


def test_real_frames_get_labels_in_the_same_frame_as_renders(tmp_path):
    tablet = SHARED / "data/gaze/tablet"
    (tmp_path / "setup.toml").write_bytes((tablet / "setup.toml").read_bytes())
    (tmp_path / "labels.csv").write_text(f"file,x,y\n{tablet}/calibration/000.jpg,0.1,0.1")
    left, right = read_person(tmp_path, 0)["gaze_deg"]
    # The top left is outward for the left eye and inward for the right, from 30 cm.
    assert (*left, *right) == pytest.approx((-15, -6, 15, -6), abs=2.5)


def test_a_stopped_training_goes_on_to_the_same_weights(records, tmp_path, monkeypatch):
    torch = pytest.importorskip("torch")
    training = pytest.importorskip("models.training")
    monkeypatch.setattr(training, "CHECKPOINT_STEPS", 2)
    recipe, real_batch_of, batches = training.Recipe(4), training.batch_of, iter(range(3))
    whole = training.train(records, recipe, tmp_path / "whole.pt")
    with monkeypatch.context() as patch, pytest.raises(StopIteration):
        patch.setattr(
            training, "batch_of", lambda *args, **options: (next(batches), real_batch_of(*args, **options))[1]
        )
        training.train(records, recipe, tmp_path / "stopped.pt")
    assert torch.equal(training.train(records, recipe, tmp_path / "stopped.pt").outputs.weight, whole.outputs.weight)
