"""The wire, through receivers that others wrote."""

import shutil
import struct

import numpy as np
import pytest
from msgspec.structs import replace
from pythonosc.udp_client import SimpleUDPClient

from gazeinput import Client, GazeInputError, Sample, commands
from gazeinput.bus import avatars, osc_commands
from gazeinput.bus.osc import datagram
from gazeinput.config import GateConfig, OscTarget
from gazeinput.events import Eye, Eyes, Gaze, Head
from gazeinput.geometry import frame_along, pose_angles, rotation
from tests.helpers import ROOT, free_port, hold, lines_of, osc_receiver, until


def needs(program):
    return pytest.mark.skipif(not shutil.which(program), reason=f"needs {program}")


def posed(gaze=(0, 0), head=(0, 0, 0, 0, 0, 60), left=1.0):
    return Sample(active=True, gaze=Gaze(*gaze), head=Head(*head), eyes=Eyes(Eye(left), Eye(1.0)))


VMC = OscTarget("vmc")


def seen_from(x_cm, y_cm, yaw_deg=0, pitch_deg=0):
    """A head with these angles in the room, looking straight ahead, as the protocol has it: against the lens."""
    pose = pose_angles(frame_along(np.array([x_cm, y_cm, 50])).T @ rotation(yaw_deg, pitch_deg, 0))
    return posed(pose[:2], (*pose, x_cm, y_cm, 50))


def bones(sample):
    return {values[0]: values[1:] for address, values in avatars.vmc(sample, VMC) if address == "/VMC/Ext/Bone/Pos"}


def test_vrchat_gets_gaze_relative_to_the_head_with_pitch_down():
    turned = dict(avatars.VrChat()(posed((25, 0), (10, 0, 0, 0, 0, 60))))
    assert turned["/tracking/eye/CenterPitchYaw"] == pytest.approx((0, 15))
    assert dict(avatars.VrChat()(posed((0, -20), left=0.0))) == {
        "/tracking/eye/EyesClosedAmount": (0,),
        "/tracking/eye/CenterPitchYaw": pytest.approx((20, 0)),
    }


def test_vrchat_s_eyes_are_opened_before_it_is_left_alone():
    vrchat, shut = avatars.VrChat(), Eyes(Eye(0.0), Eye(0.0))
    samples = [Sample(active=True, eyes=shut), *[Sample(reason="head_turned", eyes=shut)] * 5]
    closed = [dict(vrchat(sample)).get("/tracking/eye/EyesClosedAmount") for sample in samples]
    assert closed == [(1,), (0,), (0,), (0,), None, None]


@pytest.mark.parametrize(
    ("pose", "quaternion"),
    [((90, 0, 0), (0, 0.7071, 0, 0.7071)), ((0, 60, 0), (-0.5, 0, 0, 0.866)), ((0, 0, 60), (0, 0, -0.5, 0.866))],
)
def test_vmc_turns_the_head_as_unity_does_and_keeps_it_above_the_neck(pose, quaternion):
    assert bones(posed(head=(*pose, 0, 0, 60)))["Head"] == pytest.approx((0, 0.075, 0, *quaternion), abs=1e-4)


def test_vmc_gets_eye_bones_and_the_lids_and_the_look_by_both_sets_of_names():
    sample = posed((30, 0), left=0.0)
    assert bones(sample)["LeftEye"] == pytest.approx((-0.017, 0.06, 0.02, 0, 0.2588, 0, 0.9659), abs=1e-4)
    messages = list(avatars.vmc(sample, VMC))
    raised = {values[0] for address, values in messages if address.endswith("Val") and values[1] > 0.99}
    assert raised == {"Blink_L", "EyeBlinkLeft", "EyeLookInLeft", "EyeLookOutRight"}
    assert dict(messages)["/VMC/Ext/Set/Eye"] == pytest.approx((1, 0.5, 0, 0.866), abs=1e-3)


def test_a_head_that_slides_does_not_turn():
    sample = seen_from(10, -8)
    assert abs(sample.head.yaw_deg) > 10
    assert struct.unpack("<6d", avatars.Opentrack(0)(sample)) == pytest.approx((-10, -8, -10, 0, 0, 0), abs=1e-6)
    assert bones(sample)["Head"][3:] == pytest.approx((0, 0, 0, 1), abs=1e-6)
    assert struct.unpack("<6d", avatars.Opentrack(0)(seen_from(10, -8, 20, 5)))[3:5] == pytest.approx((20, 5))


def test_opentrack_blends_a_share_of_the_gaze_in_slowly():
    opentrack, sample = avatars.Opentrack(0.5), posed((20, 0), (0, 0, 3, 0, 0, 60))
    views = [struct.unpack("<6d", opentrack(replace(sample, time_s=i / 30)))[3:] for i in range(1, 90)]
    assert views[0][0] < 2
    assert views[-1] == pytest.approx((10, 0.5, -3), abs=0.1)


@pytest.mark.parametrize(
    ("words", "command"),
    [
        (("calibrate", 9.0, 0.25, 0.0, 0.75, 1.0), commands.Calibrate("points", 9, (0.25, 0, 0.75, 1))),
        (("use_camera", 2.0), commands.UseCamera(2)),
        (("use_monitor", -5, 7), commands.UseMonitor(-5, 7)),
        (
            ("command", '{"command": "configure", "gate": {"z_cm": [20, 90]}}'),
            commands.Configure(GateConfig(z_cm=(20, 90))),
        ),
    ],
)
def test_osc_can_ask_what_zeromq_can(words, command):
    assert osc_commands.parse(datagram(f"/gazeinput/{words[0]}", *words[1:])) == command


@pytest.mark.parametrize(
    "words", [("calibrate", 9, 0.5), ("hint", "a", "b"), ("lease", 0), ("lease", 1, 70000), ("use_profile", 3)]
)
def test_a_malformed_osc_command_is_refused(words):
    with pytest.raises(GazeInputError):
        osc_commands.parse(datagram(f"/gazeinput/{words[0]}", *words[1:]))


def test_several_receivers_at_once_and_calibration_over_osc(spawn, port, face_video):
    with osc_receiver(port + 2) as native, osc_receiver(other := free_port()) as vrchat:
        spawn("serve", "--source", face_video, "--loop", "--port", port, "--osc", port + 2, "--osc", f"vrchat@{other}")
        until(lambda: native and vrchat)
        control = SimpleUDPClient("127.0.0.1", port + 1)
        control.send_message("/gazeinput/calibrate", 0.0)
        phases = until(lambda: (p := [m[2] for m in native if m[0] == "/gazeinput/calibration"]) and p[-1] and p)
        assert (phases[0], phases[-1]) == (0, 1)
        control.send_message("/gazeinput/calibrate", 7)
        until(lambda: ("/gazeinput/refused", 1) in native)
        control.send_message("/gazeinput/pause", 1)
        until(lambda: ("/gazeinput/reason", 10) in native)


@needs("oscdump")
def test_liblo_reads_every_message_and_sees_only_floats_and_integers(spawn, port, face_video):
    lines = lines_of(spawn("-L", port + 2, command=["oscdump"]).stdout)
    spawn("serve", "--source", face_video, "--loop", "--port", port, "--osc", port + 2)
    until(lambda: len(lines) > 600)
    tags = dict(line.split()[1:3] for line in lines[:600])
    assert set("".join(tags.values())) == {"f", "i"}
    assert (tags["/gazeinput/point"], tags["/gazeinput/held/wink_left"]) == ("ff", "i")


@needs("pd")
def test_the_pure_data_patch_hears_a_wink_and_can_calibrate(spawn, port):
    patch, ports = ROOT / "engines/puredata/gaze.pd", f"gaze-ports {port + 2} {port + 1}"
    with osc_receiver(port + 1) as control:
        spawn(
            "-nogui",
            "-nosound",
            "-send",
            f"gaze-ports {free_port()} {port + 1}; gaze-calibrate 0",
            patch,
            command=["pd"],
        )
        until(lambda: ("/gazeinput/calibrate", 0.0) in control)
    printed = lines_of(spawn("-nogui", "-nosound", "-stderr", "-send", ports, patch, command=["pd"]).stderr)
    spawn("serve", "--source", "mouse", "--port", port, "--osc", port + 2)
    with Client(port) as client:
        hold(client, lambda _: "wink_left: 1" in printed, left_shut=True)
        hold(client, lambda _: "wink_left: 0" in printed)
