import cv2
import numpy as np
import pytest
import skimage.data
from hypothesis import given
from hypothesis import strategies as st

from gazeinput import GazeInputError
from gazeinput.config import CameraConfig, Config, TrackerConfig
from gazeinput.geometry import Lens
from gazeinput.tracker import Tracker
from gazeinput.vision.face import Detector, Mesher
from gazeinput.vision.flow import FaceFlow
from gazeinput.vision.head import HeadFitter
from gazeinput.vision.patches import EYE_PATCH, Footprint, cut
from gazeinput.vision.pixels import grey, warp, warp_to_bgr
from tests.faces import bent, landmarks_of, moved, turned_landmarks, with_open_mouth


def play(frames, tracker=None, start_s=0.0):
    tracker = tracker or Tracker()
    return [tracker.process(frame, start_s + index / 30).sample for index, frame in enumerate(frames)]


def nv12(image):
    planes = cv2.cvtColor(image, cv2.COLOR_BGR2YUV_I420)
    return np.vstack([planes[:480], planes[480:].reshape(2, -1).T.reshape(240, 640)])


@pytest.mark.parametrize(
    ("pixels", "convert"),
    [
        ("grey", lambda image: cv2.cvtColor(image, cv2.COLOR_BGR2GRAY)),
        ("rgb", lambda image: image[..., ::-1]),
        ("i420", lambda image: cv2.cvtColor(image, cv2.COLOR_BGR2YUV_I420)),
        ("nv12", nv12),
        ("yuyv", lambda image: cv2.cvtColor(image, cv2.COLOR_BGR2YUV_YUYV)),
    ],
)
def test_every_pixel_format_gives_the_same_gaze(face, pixels, convert):
    expected, sample = Tracker().process_still(face), Tracker().process_still(convert(face), pixels)
    assert sample.active
    assert (sample.gaze.yaw_deg, sample.gaze.pitch_deg) == pytest.approx(
        (expected.gaze.yaw_deg, expected.gaze.pitch_deg), abs=2
    )


@pytest.mark.parametrize(
    ("image", "pixels", "cause"),
    [
        (np.zeros((480, 640, 3)), "bgr", "uint8"),
        (np.zeros((480, 640, 4), "u1"), "bgr", "x 3"),
        (np.zeros((481, 641), "u1"), "i420", "possible shape"),
        (np.zeros((4, 4), "u1"), "grey", "limits"),
        (np.broadcast_to(np.uint8(0), (9000, 9000)), "grey", "limits"),
        (np.zeros((480, 640), "u1"), "gray", "use one of"),
    ],
)
def test_a_malformed_frame_is_named(image, pixels, cause):
    with pytest.raises(GazeInputError, match=cause):
        Tracker().process(image, 0, pixels)


def test_a_mirrored_and_turned_camera_is_undone(face):
    tracker = Tracker(Config(camera=CameraConfig(mirrored=True, rotation_deg=90)))
    assert tracker.process_still(np.rot90(face[:, ::-1])) == Tracker().process_still(face)


@pytest.mark.parametrize("preset", ["low", "default", "quality"])
def test_a_moving_face_is_followed(face, preset):
    frames = [moved(face, right_px=round(60 * np.sin(i / 9))) for i in range(45)]
    for sample, frame in list(
        zip(play(frames, Tracker(Config(tracker=TrackerConfig(preset=preset)))), frames, strict=True)
    )[::4]:
        assert sample.head.x_cm == pytest.approx(Tracker().process_still(frame).head.x_cm, abs=0.5)


@pytest.mark.parametrize(
    ("right_px", "scale", "turn_deg"),
    [(7, 1, (0, 0, 0)), (0, 1.04, (0, 0, 0)), (-4, 0.98, (0, 0, 3)), (0, 1, (4, 0, 0)), (0, 1, (0, 4, 0))],
)
def test_flow_gives_the_pose_of_landmarks_that_moved_with_the_face(face, right_px, scale, turn_deg):
    lens, fitter = Lens(565, 310, 220), HeadFitter()
    before = landmarks_of(face)
    after = (turned_landmarks(before, turn_deg) - (310, 220, 0)) * scale + (310 + right_px, 220, 0)
    expected, _ = fitter.align(after, lens)
    flow = FaceFlow(face, before, fitter.align(before, lens)[0], 0j)
    pose = flow.follow(bent(face, before, after), 1 / 30)
    assert pose[:3] == pytest.approx(expected[:3], abs=1.5)
    assert pose.px_per_cm == pytest.approx(expected.px_per_cm, rel=0.015)
    assert pose[4:] == pytest.approx(expected[4:], abs=1)
    assert not flow.has_new_expression()


@pytest.mark.parametrize("preset", ["low", "default"])
def test_a_mouth_is_read_in_time_though_the_mesh_rarely_runs_on_a_still_face(face, preset, monkeypatch):
    runs, fit = [], Mesher.fit
    monkeypatch.setattr(Mesher, "fit", lambda *args: runs.append(1) or fit(*args))
    tracker = Tracker(Config(tracker=TrackerConfig(preset=preset)))
    play([face] * 33, tracker)
    assert len(runs) <= 5
    samples = play([with_open_mouth(face)] * 20 + [face] * 8, tracker, start_s=1.1)
    assert (samples[13].held, samples[-1].held) == (("mouth_open",), ())


@pytest.mark.parametrize("preset", ["low", "default"])
def test_a_face_that_is_cut_away_is_gone_at_once(face, preset):
    for other in np.zeros_like(face), cv2.resize(skimage.data.coffee(), (640, 480)):
        samples = play([face] * 8 + [other], Tracker(Config(tracker=TrackerConfig(preset=preset))))
        assert (samples[-2].active, samples[-1].head) == (True, None)


@pytest.mark.parametrize("down_px", [-90, -70, -55, 90])
def test_after_a_jolt_the_mesh_does_not_settle_on_the_wrong_place(face, down_px):
    jolted = np.roll(face, down_px, axis=0)
    last = play([face] * 3 + [jolted] * 4)[-1]
    assert last.active
    assert last.head.y_cm == pytest.approx(Tracker().process_still(jolted).head.y_cm, abs=0.3)


@given(st.floats(-100, 740), st.floats(-100, 580), st.floats(3, 16), st.floats(-3, 3))
def test_a_patch_is_the_same_as_from_the_whole_image_even_over_its_edge(face, x, y, px_per_cm, angle):
    linear = px_per_cm * np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])
    width, height, scale = EYE_PATCH.width_px, EYE_PATCH.height_px, EYE_PATCH.px_per_cm
    corner = (x, y) - linear @ (width - 1, height - 1) / 2 / scale
    whole = warp(grey(face), np.c_[linear / scale, corner], width, height, border=cv2.BORDER_CONSTANT)
    footprint = Footprint(complex(x, y), complex(*linear[:, 0]), complex(*linear[:, 1]))
    assert cv2.absdiff(cut(face, footprint, EYE_PATCH), whole).max() <= 2


@given(st.floats(-300, 740), st.floats(-300, 580), st.floats(0.3, 4), st.floats(-3, 3))
def test_a_crop_of_yuyv_is_the_same_as_from_the_converted_image(face, x, y, scale, angle):
    yuyv = cv2.cvtColor(face, cv2.COLOR_BGR2YUV_YUYV)
    converted = cv2.cvtColor(yuyv, cv2.COLOR_YUV2BGR_YUYV)
    cos, sin = scale * np.cos(angle), scale * np.sin(angle)
    to_image = np.array([[cos, -sin, x], [sin, cos, y]])
    for border in cv2.BORDER_REPLICATE, cv2.BORDER_CONSTANT:
        crops = (warp_to_bgr(image, to_image, 64, border) for image in (yuyv, converted))
        assert cv2.absdiff(*crops).max() <= 4
    assert cv2.absdiff(grey(warp(yuyv, to_image, 64, 64)), grey(warp(face, to_image, 64, 64))).mean() < 1


def test_an_empty_room_is_searched_rarely_until_something_stirs(face, monkeypatch):
    searches, find, room = [], Detector.find, np.full_like(face, 120)
    monkeypatch.setattr(Detector, "find", lambda *args: searches.append(1) or find(*args))
    tracker = Tracker()
    play([room] * 150, tracker)
    searches.clear()
    play([room] * 300, tracker, start_s=5)
    assert len(searches) == 5
    assert play([face] * 14, tracker, start_s=15)[-1].head


def test_a_covered_eye_is_hidden_and_no_wink(face):
    covered = face.copy()
    cv2.circle(covered, (357, 208), 36, (120, 150, 205), -1)
    last = play([face] * 10 + [covered] * 20)[-1]
    assert (last.active, last.eyes.left.openness, last.counts["wink_left"]) == (True, None, 0)


def test_someone_behind_cannot_take_over(face):
    behind = moved(face, right_px=220, scale=0.5)
    both = np.hstack([moved(face, right_px=-120)[:, :400], behind[:, 400:]])
    assert Tracker().process_still(behind).head
    tracker = Tracker()
    samples = play([both] * 70 + [behind] * 120 + [both] * 15, tracker)
    assert all(sample.head.x_cm > 0 for sample in samples if sample.head)
    assert (samples[180].head, samples[-1].active) == (None, True)
    # After a long absence the other may play, but the player gets the lock back.
    samples = play([behind] * 660 + [both] * 70, tracker, start_s=205 / 30)
    assert samples[659].head.x_cm < 0 < samples[-1].head.x_cm


def room(*faces):
    """Each face is (image, pixels right, scale); later ones are in front."""
    picture = np.full((480, 640, 3), 120, "u1")
    for image, right_px, scale in faces:
        head = moved(
            cv2.ellipse(np.zeros_like(image), (310, 220), (125, 165), 0, 0, 360, (1, 1, 1), -1), right_px, scale
        )
        np.copyto(picture, moved(image, right_px, scale), where=head > 0)
    return picture


def swaying(face, right_px, scale, frames, *others):
    """At 5 fps."""
    return [room(*others, (face, right_px + 12 * (index % 2), scale)) for index in range(frames)]


def followed_x_cm(frames):
    tracker = Tracker()
    return [(head := tracker.process(frame, index / 5).sample.head) and head.x_cm for index, frame in enumerate(frames)]


@pytest.mark.parametrize(("photo_scale", "seconds"), [(0.5, 2), (0.9, 16)], ids=["small", "larger than the player"])
def test_a_photo_that_was_seen_first_is_tracked_until_the_player_comes(face, photo_scale, seconds):
    photo = (face, 190, photo_scale)
    x_cm = followed_x_cm([room(photo)] * 15 + swaying(face, -150, 0.75, 5 * seconds, photo))
    assert x_cm[14] < 0 < x_cm[-1]


def test_a_player_who_ducked_out_gets_the_lock_back_from_a_friend_who_is_only_a_little_further_back(face):
    both = [room((face, 170 + 12 * (i % 2), 0.7), (face, -150 + 12 * (i % 2), 0.85)) for i in range(20)]
    x_cm = followed_x_cm(both + swaying(face, 170, 0.7, 30) + both)
    assert x_cm[49] < 0 < min(x_cm[:20] + x_cm[-10:])


def test_a_player_who_has_moved_keeps_the_lock_from_somebody_who_comes_nearer(face):
    player = (face, -170, 0.7)
    assert min(followed_x_cm(swaying(*player, 15) + swaying(face, 150, 0.9, 30, player))) > 0


@pytest.mark.parametrize("cut_px", [345, 357, 365])
def test_an_eye_that_the_picture_s_edge_cuts_is_no_wink(face, cut_px):
    sliding = [np.pad(face, ((0, 0), (right_px, 0), (0, 0)), "edge")[:, :640] for right_px in range(0, 640 - cut_px, 8)]
    assert not any(sample.held for sample in play([face] * 10 + sliding + sliding[-1:] * 20))


def test_a_head_on_its_side_is_active(face):
    assert all(sample.active for sample in play([moved(face, scale=0.8, clockwise_deg=75)] * 10))


def test_a_passer_by_does_not_keep_the_player_out(face):
    assert play([moved(face, scale=1.4)] * 4 + [moved(face, right_px=200, scale=0.6)] * 25)[-1].active


def test_a_clock_that_jumps_and_a_new_resolution_lose_no_frame(face):
    tracker = Tracker()
    for start_s, image in (1e9, face), (5.0, face), (9000.0, face), (9000.2, cv2.resize(face, (1280, 960))):
        assert all(sample.active for sample in play([image] * 5, tracker, start_s))


def test_darkness_turns_gaze_off(face):
    assert Tracker().process_still((face * 0.05).astype("u1")).reason in ("too_dark", "no_face")


@pytest.mark.parametrize(("image", "time_s"), [(None, 0), ([[0]], 0), (np.zeros((48, 64, 3), "u1"), None)])
def test_what_is_no_frame_or_time_is_named(image, time_s):
    with pytest.raises(GazeInputError, match="a frame"):
        Tracker().process(image, time_s)


@pytest.mark.parametrize("gap_s", [0.25, 3])
def test_one_wink_across_a_gap_in_the_frames_starts_once(face, winking_face, gap_s):
    tracker = Tracker()
    images = [face] * 20 + [winking_face] * 30 + [face] * 20 + [winking_face] * 10
    results = [tracker.process(image, i / 30 + gap_s * (i > 35)) for i, image in enumerate(images)]
    assert [gesture.phase for result in results for gesture in result.gestures] == ["start", "end", "start"]
