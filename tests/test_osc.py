"""The wire, through receivers that others wrote."""

import random
import shutil
import socket
import struct

import pytest
from pythonosc.udp_client import SimpleUDPClient

from gazeinput import Client, Sample
from gazeinput.bus import osc_profiles
from gazeinput.bus.osc import datagram
from gazeinput.events import Eye, Eyes, Gaze, Head
from gazeinput.pygame import Script
from tests.helpers import ROOT, free_port, hold, lines_of, osc_receiver, until


def needs(program):
    return pytest.mark.skipif(not shutil.which(program), reason=f"needs {program}")


def posed(gaze=(0, 0), head=(0, 0, 0, 0, 0, 60), left=1.0):
    return Sample(active=True, gaze=Gaze(*gaze), head=Head(*head), eyes=Eyes(Eye(left), Eye(1.0)))


def test_vrchat_gets_gaze_relative_to_the_head_with_pitch_down():
    assert dict(osc_profiles.vrchat(posed((25, 0), (10, 0, 0, 0, 0, 60))))[
        "/tracking/eye/CenterPitchYaw"
    ] == pytest.approx((0, 15))
    assert dict(osc_profiles.vrchat(posed((0, -20), left=0.0))) == {
        "/tracking/eye/EyesClosedAmount": (0,),
        "/tracking/eye/CenterPitchYaw": pytest.approx((20, 0)),
    }


@pytest.mark.parametrize(
    ("pose", "quaternion"),
    [((90, 0, 0), (0, 0.7071, 0, 0.7071)), ((0, 60, 0), (-0.5, 0, 0, 0.866)), ((0, 0, 60), (0, 0, -0.5, 0.866))],
)
def test_vmc_turns_the_head_as_unity_does(pose, quaternion):
    assert dict(osc_profiles.vmc(posed(head=(*pose, 0, 0, 60))))["/VMC/Ext/Bone/Pos"][4:] == pytest.approx(
        quaternion, abs=1e-4
    )


def test_vmc_gets_the_lids_and_a_target_ahead():
    messages = list(osc_profiles.vmc(posed((30, 0), left=0.0)))
    assert messages[:2] == [("/VMC/Ext/Blend/Val", ("Blink_L", 1.0)), ("/VMC/Ext/Blend/Val", ("Blink_R", 0.0))]
    assert dict(messages)["/VMC/Ext/Set/Eye"] == pytest.approx((1, 0.5, 0, 0.866), abs=1e-3)


def test_opentrack_gets_six_doubles():
    assert struct.unpack("<6d", osc_profiles.opentrack(posed(head=(1, 2, 3, 4, 5, 66)))) == (-4, 5, 6, 1, 2, -3)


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
    patch, ports = ROOT / "examples/puredata/gaze.pd", f"gaze-ports {port + 2} {port + 1}"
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


@pytest.fixture
def godot(spawn, port, tmp_path):
    """The lines that the example scene prints."""
    project = shutil.copytree(ROOT / "examples/godot", tmp_path / "godot")
    scene = project / "example.tscn"
    script = "script = ExtResource( 2 )"
    scene.write_text(scene.read_text().replace(script, f"{script}\nport = {port + 2}\ncontrol_port = {port + 1}"))
    with (project / "example.gd").open("a") as file:  # stands in for the key press
        file.write("\nfunc _physics_process(_delta):\n\tif gaze.active and not gaze.calibrated:\n")
        file.write(
            "\t\tif $Label.text.begins_with('Run'):\n"
            "\t\t\t$Label.text = ''\n\t\t\tgaze.calibrate()\n\t\t\tprint('asked')\n"
        )
    return lines_of(spawn("-oL", "godot3-server", "--path", project, command=["stdbuf"]).stdout)


@needs("godot3-server")
def test_godot_calibrates(godot, spawn, port, face_video):
    spawn("serve", "--source", face_video, "--loop", "--port", port, "--osc", port + 2)
    until(lambda: "Calibrated" in godot)


@needs("godot3-server")
@pytest.mark.parametrize("seed", range(4))
def test_godot_loses_no_gesture_when_half_the_packets_are_lost_and_lets_go_at_the_end(godot, port, seed):
    script, rng = Script(), random.Random()
    with socket.socket(type=socket.SOCK_DGRAM) as udp:

        def send_frame(loss):
            for message in script.poll().messages():
                for address, values in osc_profiles.native(message):
                    if rng.random() >= loss:
                        udp.sendto(datagram(address, *values), ("127.0.0.1", port + 2))

        until(lambda: send_frame(0) or "asked" in godot)
        rng.seed(seed)
        script.look(0, 0, 0.3).blink().look(0, 0, 0.6).blink().look(0, 0, 0.3).wink("right", 0.6)
        until(lambda: send_frame(0.5) or script.finished)
    until(lambda: "wink_right ended" in godot)
    said = godot[godot.index("asked") + 1 :]
    assert said == ["blink started", "blink started", "wink_right started", "wink_right ended"]
