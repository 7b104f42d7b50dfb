import json
import os
import re
import shutil
import signal
import struct
import subprocess
import zlib

import cv2
import numpy as np
import pytest
from PIL import Image

from gazeinput import Client
from gazeinput.cli.arguments import osc_target
from gazeinput.config import OscTarget
from gazeinput.players.profiles import BLANK, ProfileStore
from tests.helpers import analyze, assert_refused, kill, posix, run, until

KEPT = ("PATH", "PYTHONPATH", "SYSTEMROOT")
needs_ffmpeg = pytest.mark.skipif(not shutil.which("ffmpeg"), reason="needs ffmpeg")


def test_a_video_gives_one_sample_a_frame_on_its_own_times(face_video, tmp_path):
    samples = analyze(shutil.copy(face_video, tmp_path / "zażółć 50%d #1.avi"))
    assert [(s["frame"], s["time_s"]) for s in samples] == [(i, round(i / 30, 4)) for i in range(60)]
    assert all(s["active"] and s["v"] == 1 and "file" not in s for s in samples)


def test_stills_are_unrelated_and_read_as_people_have_them(face, tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 6  # to be turned clockwise
    cv2.imwrite(str(tmp_path / "a.png"), face)
    cv2.imwrite(str(tmp_path / "b.png"), np.zeros_like(face))
    cv2.imwrite(str(tmp_path / "c.PNG"), cv2.cvtColor(face, cv2.COLOR_BGR2BGRA).astype("u2") * 257)
    Image.fromarray(np.rot90(face[..., ::-1])).save(tmp_path / "d é.jpg", exif=exif, quality=98)
    (tmp_path / "._a.png").write_bytes(b"Finder's")
    plain, empty, deep, turned = analyze(tmp_path)
    assert (empty["reason"], empty["head"], empty["file"]) == ("no_face", None, str(tmp_path / "b.png"))
    assert deep["gaze"] == plain["gaze"]
    assert turned["head"] == pytest.approx(plain["head"], abs=1)


@needs_ffmpeg
def test_phone_video_with_a_rotation_tag_and_a_variable_rate(face_video, tmp_path):
    ffmpeg, lying, phone = ["ffmpeg", "-v", "error"], tmp_path / "lying.mp4", tmp_path / "phone.mp4"
    filters = r"transpose=1,select=lt(n\,10)+not(mod(n\,3))"
    subprocess.run([*ffmpeg, "-i", face_video, "-vf", filters, "-vsync", "vfr", lying], check=True)
    content = bytearray(lying.read_bytes())
    matrix = content.index(b"tkhd") + 44
    content[matrix : matrix + 20] = struct.pack(">5i", 0, -65536, 0, 65536, 0)
    phone.write_bytes(content)
    samples = analyze(phone)
    assert all(s["active"] and abs(s["head"]["roll_deg"]) < 15 for s in samples)
    assert [round(s["time_s"] * 30) for s in samples[8:13]] == [8, 9, 12, 15, 18]


def test_a_cut_off_video_gives_what_it_has(face_video, tmp_path):
    (path := tmp_path / "cut.avi").write_bytes(face_video.read_bytes()[: face_video.stat().st_size // 2])
    assert 25 <= len([m for m in analyze(path) if m["type"] == "sample"]) <= 31


def test_a_damaged_video_is_read_on_and_the_damage_is_told(face_video, tmp_path):
    content = bytearray(face_video.read_bytes())
    for start in [match.start() for match in re.finditer(b"\xff\xd8\xff", content)][22:25]:
        content[start : start + 1000] = bytes(1000)
    (path := tmp_path / "damaged.avi").write_bytes(content)
    done = run("analyze", path)
    assert (done.returncode, done.stdout.count('"sample"')) == (0, 57)
    assert done.stderr == f"gazeinput: {path}: passed over 3 damaged frames\n"


@needs_ffmpeg
@pytest.mark.parametrize("squeeze", ["480:480", "640:400"])
def test_pixels_that_are_not_square_give_the_same_gaze(face_video, tmp_path, squeeze):
    path = tmp_path / "squeezed.mp4"
    subprocess.run(
        ["ffmpeg", "-v", "error", "-i", face_video, "-vf", f"setsar=1,scale={squeeze}", "-crf", "5", path], check=True
    )
    squeezed, plain = analyze(path)[-1], analyze(face_video)[-1]
    assert squeezed["gaze"] == pytest.approx(plain["gaze"], abs=1)
    assert squeezed["head"] == pytest.approx(plain["head"], abs=1)


def test_redirected_output_takes_any_text(monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    ProfileStore().save("小明", BLANK)
    assert run("profiles").stdout == "小明\n"
    assert_refused(run("profiles", "delete", "Żaneta"), "Żaneta", "小明")


def huge_png():
    def chunk(body):
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    header = chunk(b"IHDR" + struct.pack(">IIBBBBB", 30000, 30000, 8, 0, 0, 0, 0))
    return b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT" + zlib.compress(bytes(99))) + chunk(b"IEND")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("gone.mp4", None, "no such file"),
        ("empty.mp4", b"", "empty"),
        ("words.mp4", b"not a video " * 99, "not a video"),
        ("notes.txt", b"some notes\n" * 999, "not a video"),
        ("words.png", b"not an image", "not an image"),
        ("huge.png", huge_png(), "limit"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_gives_one_line(tmp_path, name, content, cause):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    assert_refused(run("analyze", tmp_path / name), name, cause)


def test_serve_without_a_camera_or_file_exits_with_the_cause(port):
    assert_refused(run("serve", "--source", 99, "--port", port), "Cannot open camera 99")
    assert_refused(run("serve", "--source", "gone.mp4", "--port", port), "no such file")
    assert_refused(run("demo", "--source", "gone.mp4", "--port", port), "no such file")


def test_one_still_calibrates_and_stored_settings_are_ignored(face, tmp_path, home):
    (home / "config.toml").write_text("broken")
    cv2.imwrite(str(still := tmp_path / "a.png"), face)
    (labels := tmp_path / "labels.csv").write_text("file,x,y\na.png,0.2,0.7\n")
    assert run("calibrate", "--from", labels, "--out", tmp_path / "p.json").returncode == 0
    assert analyze(still, "--profile", tmp_path / "p.json")[0]["point"] == pytest.approx({"x": 0.2, "y": 0.7}, abs=0.01)
    cv2.imwrite(str(still), np.zeros_like(face))
    saved = (tmp_path / "p.json").read_text()
    assert_refused(run("calibrate", "--from", labels, "--out", tmp_path / "p.json"), "no_face")
    assert (tmp_path / "p.json").read_text() == saved


@pytest.fixture
def analyzing(face, tmp_path, spawn):
    """A long `analyze` that has printed its first line."""
    for index in range(300):
        cv2.imwrite(str(tmp_path / f"{index}.jpg"), face[::2, ::2])
    process = spawn("analyze", tmp_path)
    process.stdout.readline()
    return process


def test_a_closed_pipe_is_quiet(analyzing):
    analyzing.stdout.close()
    assert (analyzing.stderr.read(), analyzing.wait(30)) == ("", 141)


@posix
def test_ctrl_c_leaves_no_traceback(analyzing, spawn, port):
    analyzing.send_signal(signal.SIGINT)
    assert (analyzing.communicate(timeout=30)[1], analyzing.returncode) == ("", 130)
    process = spawn("serve", "--source", "mouse", "--port", port)
    process.stderr.readline()
    process.send_signal(signal.SIGINT)
    assert (process.communicate(timeout=30)[1], process.returncode) == ("", 0)


def test_record_then_replay(face_video, tmp_path, spawn, port):
    tracker, path = spawn("serve", "--source", face_video, "--loop", "--port", port), tmp_path / "events.jsonl"
    tracker.stderr.readline()
    assert run("record", path, "--port", port, "--seconds", 1.5).returncode == 0
    assert_refused(run("record", path, "--port", port), "exists")
    kill(tracker)
    recorded = [m for m in map(json.loads, path.read_text().splitlines()) if m["type"] == "sample"]
    with Client(port) as client:
        spawn("replay", path, "--port", port)
        sample = until(lambda: client.sample.active and client.sample)
    assert {"x": sample.point.x, "y": sample.point.y} == next(
        m["point"] for m in recorded if m["frame"] == sample.frame
    )


def test_doctor_says_what_to_do(face_video, port):
    report = run("doctor", "--source", 99, "--port", port)
    assert report.returncode == 1
    assert "Cannot open camera 99" in report.stdout
    assert "gaze was active on 100%" in run("doctor", "--source", face_video, "--port", port).stdout


@pytest.mark.parametrize(
    ("text", "target"),
    [
        ("9000", OscTarget(port=9000)),
        ("vrchat", OscTarget("vrchat")),
        ("vmc@localhost", OscTarget("vmc", "localhost")),
        ("vmc@39540", OscTarget("vmc", port=39540)),
        ("[::1]:7", OscTarget(host="::1", port=7)),
    ],
)
def test_osc_flag(text, target):
    assert osc_target(text) == target


def test_nothing_is_written_unasked_not_even_by_onnx_runtime_s_telemetry(face_video, home):
    done = run("analyze", face_video, env={"HOME": str(home), **{k: os.environ[k] for k in KEPT if k in os.environ}})
    assert (done.returncode, list(home.iterdir())) == (0, [])
