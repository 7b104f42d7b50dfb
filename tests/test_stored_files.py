"""Profiles, label files, config and recordings. Every format in stored/ must open in every release."""

import json
import os
import shutil
import sys
import tomllib
from pathlib import Path

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gazeinput import GazeInputError
from gazeinput.bus.recording import read_recording
from gazeinput.calibration.fit import Fixation
from gazeinput.calibration.labels import read_labels
from gazeinput.calibration.solver import solve
from gazeinput.capture.names import CameraMemory
from gazeinput.config import CameraConfig, ScreenConfig, load_config
from gazeinput.events import Point, Sample, encode
from gazeinput.players.profiles import BLANK, ProfileStore, read_profile, write_profile
from gazeinput.players.recognition import recognise
from gazeinput.pointing.screen import Setup
from tests.helpers import assert_refused, kill, run, until
from tests.timeline import observation

STORED = Path(__file__).parent / "stored"
PROFILE = STORED / "profile-1.json"


def stored_part(opened, stored):
    """Without the fields that later formats added."""
    if type(stored) is list:
        return [stored_part(*pair) for pair in zip(opened, stored, strict=True)]
    return {key: stored_part(opened[key], value) for key, value in stored.items()} if type(stored) is dict else opened


@pytest.mark.parametrize("path", sorted(STORED.glob("profile-*.json")), ids=lambda path: path.name)
def test_every_format_of_profile_opens_whole(path):
    stored = json.loads(path.read_text())
    assert stored_part(json.loads(encode(read_profile(path))), stored) == stored


def test_a_calibration_with_an_earlier_network_serves_but_asks_for_a_new_one(tmp_path, face_video):
    profile = read_profile(PROFILE)
    ((rig, old),) = profile.calibrations.items()
    assert (profile.calibration(rig), profile.knows(rig)) == (old, False)
    assert "calibrate again" in run("analyze", face_video, "--profile", PROFILE).stderr
    look = Fixation(None, observation(None).eyes)
    renewed = profile.with_calibration(rig, solve([look], Setup.of(ScreenConfig(), CameraConfig()), old).calibration)
    write_profile(path := tmp_path / "renewed.json", renewed)
    renewed = read_profile(path)
    assert (renewed.version, renewed.knows(rig)) == (4, True)
    assert renewed.calibration(rig).lens_shift_cm == pytest.approx((0.5, -21), abs=0.01)


def test_config_and_recordings_of_format_1_open_whole():
    settings = tomllib.loads((STORED / "config-1.toml").read_text())
    assert stored_part(json.loads(encode(load_config(STORED / "config-1.toml"))), settings) == settings
    recording = STORED / "recording-1.jsonl"
    for message, stored in zip(
        read_recording(recording), map(json.loads, recording.read_text().splitlines()), strict=True
    ):
        assert stored_part(json.loads(encode(message)), stored) == stored


def test_another_camera_keeps_the_eyes_but_not_the_set_up():
    profile = read_profile(PROFILE)
    calibration = profile.calibration("Laptop camera")
    assert (calibration.left_bias_deg, calibration.lens_shift_cm, profile.knows("Laptop camera")) == (
        (1.5, -2),
        (0, 0),
        False,
    )


@pytest.mark.parametrize(
    ("content", "cause"),
    [("", "damaged"), ('{"version": 1, "calib', "damaged"), ("[]", "damaged"), ('{"version": 99, "new": 1}', "newer")],
)
def test_an_unreadable_profile_is_named_and_never_overwritten(tmp_path, content, cause):
    (path := tmp_path / "profile.json").write_text(content)
    with pytest.raises(GazeInputError, match=cause):
        write_profile(path, BLANK)
    assert path.read_text() == content


@given(st.text(min_size=1, max_size=12) | st.sampled_from(["..", "../x", "/etc/x", "C:\\x", "CON", "a/../../b", "%2F"]))
def test_a_name_stays_text(tmp_path_factory, name):
    store = ProfileStore(tmp_path_factory.mktemp("profiles"))
    if name.strip() and name.isprintable():
        store.save(name, BLANK)
        assert [path.parent for path in store.folder.rglob("*")] == [store.folder]
        assert store.names() == [name]
    else:
        with pytest.raises(GazeInputError, match="cannot name"):
            store.save(name, BLANK)


def test_list_rename_and_delete():
    for name in "Ada", "Bo":
        ProfileStore().save(name, BLANK)
    assert_refused(run("profiles", "rename", "Ada", "Bo"), "already")
    assert_refused(run("profiles", "delete", "Cy"), "Ada, Bo")
    run("profiles", "rename", "Ada", "Cy")
    run("profiles", "delete", "Bo")
    assert run("profiles").stdout == "Cy\n"


def test_a_name_in_another_case_never_touches_the_profile():
    ProfileStore().save("Anna", read_profile(PROFILE))
    assert_refused(run("profiles", "delete", "ANNA"), "Anna")
    with pytest.raises(GazeInputError, match="only in case"):
        ProfileStore().save("ANNA", BLANK)
    assert run("profiles", "rename", "Anna", "anna").returncode == 0
    assert (ProfileStore().names(), ProfileStore().load("anna")) == (["anna"], read_profile(PROFILE))


def test_programs_that_save_one_profile_at_once_lose_nothing(spawn):
    saver = (
        "import sys\nfrom gazeinput import GazeInputError\nfrom gazeinput.players.profiles import *\n"
        "for rig in sys.argv[1:]:\n"
        "    try: ProfileStore().update('a', lambda p: p.with_calibration(rig, Calibration())); print(rig)\n"
        "    except GazeInputError: pass"
    )
    savers = [spawn("-c", saver, *(f"{name}{i}" for i in range(20)), command=[sys.executable]) for name in "xyz"]
    saved = {rig for process in savers for rig in process.communicate()[0].split()}
    assert len(saved) > 40
    assert set(ProfileStore().load("a").calibrations) == saved


def test_a_profile_that_another_program_has_open_is_saved_all_the_same():
    store, profile = ProfileStore(), read_profile(PROFILE)
    store.save("a", BLANK)
    with store.path("a").open():
        store.save("a", profile)
        assert (store.names(), store.load("a")) == (["a"], profile)
    store.update("a", lambda stored: stored)
    assert ([path.name for path in store.folder.iterdir()], store.load("a")) == (["player-a.json"], profile)


def test_the_memory_of_cameras_of_format_1_opens_whole(home):
    stored = json.loads(Path(shutil.copy(STORED / "cameras-1.json", home / "cameras.json")).read_text())
    assert json.loads(encode(CameraMemory.load())) == stored


def test_a_full_disk_is_named_and_the_old_profile_stays(tmp_path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    path = Path(shutil.copy(PROFILE, tmp_path))
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(GazeInputError, match="No space left"):
        write_profile(path, BLANK)
    assert read_profile(path) == read_profile(PROFILE)


def test_a_kill_while_saving_loses_nothing(spawn):
    store, profile = ProfileStore(), read_profile(PROFILE)
    saver = (
        "from gazeinput.players.profiles import *\nstore = ProfileStore()\nwhile True: store.save('a', store.load('a'))"
    )
    store.save("a", profile)
    for _ in range(4):
        saved_ns, process = store.path("a").stat().st_mtime_ns, spawn("-c", saver, command=[sys.executable])
        until(lambda then=saved_ns: store.path("a").stat().st_mtime_ns != then)
        kill(process)
        assert (store.names(), store.load("a")) == (["a"], profile)


def test_a_face_is_chosen_only_when_it_is_clear():
    assert recognise((1, 0), {"a": (1, 0), "b": (0, 1), "never enrolled": ()}) == "a"
    assert recognise((1, 0), {"a": (1, 0), "twin": (0.999, 0.04)}) is None
    assert recognise((1, 0), {"b": (0.3, 0.95)}) is None


@pytest.mark.parametrize(
    "text",
    [
        "file,x,y\nsub/é 1.png,0.25,0.5\nb.png,,\n",
        "\ufefffile;x;y\r\nsub\\é 1.png;0,25;0,5\r\nb.png;;\r\n;;\r\n",
        'My session,,\n\nY, File ,X,note\n"0,5","sub/é 1.png",25%,hi\n,b.png,,\n',
        "file\tx\ty\nsub/é 1.png\t2.5E-01\t.5\nb.png",
    ],
)
def test_label_files_as_spreadsheets_save_them(tmp_path, text):
    (path := tmp_path / "labels.csv").write_bytes(text.encode())
    assert read_labels(path) == [(tmp_path / "sub/é 1.png", Point(0.25, 0.5)), (tmp_path / "b.png", None)]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a.png,0.5,0.5", "no header"),
        ("file,x,y\na.png,640,480", "line 2: '640'"),
        ("file,x,y\na.png,0.5,", "line 2: ''"),
        ("file,x,y\na.png,nan,0", "line 2: 'nan'"),
        ("file,x,y\na.png,0,5,0,5", "decimal comma"),
        ("file,x,y\n", "0 rows"),
    ],
)
def test_bad_labels_name_the_line_and_value(tmp_path, text, cause):
    (path := tmp_path / "labels.csv").write_text(text)
    with pytest.raises(GazeInputError, match=cause):
        read_labels(path)


def test_config_saved_by_notepad(home):
    (home / "config.toml").write_bytes(b"\xef\xbb\xbf[bus]\r\nport = 5000\r\n")
    assert load_config().bus.port == 5000


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"[screen]\nwidht_cm = 3", "widht_cm"),
        (b"[sceen]", "sceen"),
        (b"[screen]\nwidth_cm = 30", "height_cm"),
        (b"[gate]\nyaw_deg = [nan, 3]", "yaw_deg"),
        (b"[gestures]\nsequences = { 'a/b' = ['blink', 'blink'] }", "sequences"),
        (b"port: 3", "not valid TOML"),
        ("[bus]".encode("utf-16"), "UTF-8"),
        pytest.param(b"a = " + b"[" * 5000, "not valid TOML", id="deep"),
        pytest.param(b"bus.port = " + b"9" * 5000, "not valid TOML", id="long number"),
        pytest.param(b"camera.up_cm = " + b"9" * 400, "config.toml", id="large number"),
        (b'tracker.source = "a\\u0000.mp4"', "source"),
        pytest.param(b"#" * 2_000_000, "limit", id="huge"),
    ],
)
def test_bad_config_names_the_cause(home, content, cause):
    (home / "config.toml").write_bytes(content)
    with pytest.raises(GazeInputError, match=cause):
        load_config()


def test_a_recording_cut_off_anywhere_opens_up_to_its_last_whole_line(tmp_path):
    whole, path = (STORED / "recording-1.jsonl").read_bytes(), tmp_path / "cut.jsonl"
    for end in range(whole.index(b"\n") + 1, len(whole), 37):
        path.write_bytes(whole[:end])
        assert len(list(read_recording(path))) == whole[: end + 1].count(b"\n")


def test_damage_inside_a_recording_and_a_newer_format_are_named(tmp_path):
    first, *rest = (STORED / "recording-1.jsonl").read_bytes().splitlines(keepends=True)
    newer = msgspec.json.encode(json.loads(first) | {"v": 2})
    leap = b"".join(encode(Sample(counts={"blink": count})) + b"\n" for count in (0, 10**9))
    for content, cause in (first + b"{oops\n" + rest[0], "line 2"), (newer, "newer"), (b"", "empty"), (leap, "leaps"):
        (path := tmp_path / "bad.jsonl").write_bytes(content)
        with pytest.raises(GazeInputError, match=cause):
            list(read_recording(path))


@pytest.mark.parametrize("encoding", ["utf-16", "utf-8-sig"])
def test_a_recording_as_powershell_saves_it(tmp_path, encoding):
    plain = STORED / "recording-1.jsonl"
    (path := tmp_path / "saved.jsonl").write_text(plain.read_text(), encoding, newline="\r\n")
    assert list(read_recording(path)) == list(read_recording(plain))
