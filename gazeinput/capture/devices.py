"""The system's cameras: which there are, how one is opened, and why it would not open."""

import os
import sys
from collections import Counter
from typing import NamedTuple

import cv2
from cv2_enumerate_cameras import enumerate_cameras

from gazeinput.capture.names import CameraInfo
from gazeinput.config import Config

# DirectShow, since Media Foundation can take many seconds to open. Indexes differ between backends.
BACKEND = {"win32": cv2.CAP_DSHOW, "darwin": cv2.CAP_AVFOUNDATION}.get(sys.platform, cv2.CAP_V4L2)
MJPG = cv2.VideoWriter.fourcc(*"MJPG")
YUYV = cv2.VideoWriter.fourcc(*"YUYV")
MONOCHROME_FORMATS = {cv2.VideoWriter.fourcc(*code) for code in ("GREY", "Y800", "Y8  ", "Y10 ", "Y12 ", "Y16 ")}
RATE_TOLERANCE = 0.95  # 29.97 is 30
# The rate to ask for, and the one that is worth decoding MJPEG for, which costs about as much as tracking does.
RATES = {"low": (30, 30), "default": (60, 30), "quality": (60, 60)}
MACOS_ALLOWED = 3  # AVAuthorizationStatusAuthorized
WINDOWS_CONSENT = r"Software\Microsoft\Windows\CurrentVersion\CapabilityAccessManager\ConsentStore\webcam"

# V4L2 would wait 10 s for a frame, and the camera could not be closed meanwhile.
os.environ.setdefault("OPENCV_VIDEOIO_V4L_SELECT_TIMEOUT", "1")


class Mode(NamedTuple):
    size_px: tuple[int, int]
    best_fps: int
    needed_fps: int

    @classmethod
    def of(cls, config: Config) -> "Mode":
        return cls(config.camera.size_px, *RATES[config.tracker.preset])


def list_cameras() -> list[CameraInfo]:
    """By index. It turns none of them on."""
    found = sorted(enumerate_cameras(BACKEND), key=lambda camera: camera.index)
    namesakes = Counter(camera.name for camera in found)
    cameras: list[CameraInfo] = []
    for camera in found:
        rank = sum(earlier.name == camera.name for earlier in cameras)
        cameras.append(CameraInfo(camera.index, camera.name, camera.path or "", rank, namesakes[camera.name]))
    return cameras


def open_device(index: int, mode: Mode) -> cv2.VideoCapture:
    """OpenCV prefers uncompressed frames, even at 5 fps. So MJPEG is tried if they are slow, and kept if quicker."""
    device = cv2.VideoCapture(index, BACKEND)
    if not device.isOpened():
        return device
    plain_format = device.get(cv2.CAP_PROP_FOURCC)
    plain_fps = _ask(device, mode)
    if BACKEND == cv2.CAP_DSHOW:  # it reports the rate that was asked for, so only a larger picture shows a slow mode
        if mode.needed_fps > RATES["low"][1] or device.get(cv2.CAP_PROP_FRAME_WIDTH) > Config().camera.size_px[0]:
            device.set(cv2.CAP_PROP_FOURCC, MJPG)  # last: any other setting forgets it
    elif plain_fps < RATE_TOLERANCE * mode.needed_fps and device.set(cv2.CAP_PROP_FOURCC, MJPG):
        compressed_fps = _ask(device, mode)
        if compressed_fps <= plain_fps:
            device.set(cv2.CAP_PROP_FOURCC, plain_format)
            _ask(device, mode)
    return device


def ask_for_yuyv(device: cv2.VideoCapture) -> tuple[int, int, int] | None:
    """Have V4L2 hand over its own YUYV, since converting whole frames is dear. Gives their shape, or None for BGR."""
    if BACKEND != cv2.CAP_V4L2 or device.get(cv2.CAP_PROP_FOURCC) != YUYV:
        return None
    shape = int(device.get(cv2.CAP_PROP_FRAME_HEIGHT)), int(device.get(cv2.CAP_PROP_FRAME_WIDTH)), 2
    return shape if device.set(cv2.CAP_PROP_CONVERT_RGB, 0) else None


def is_refused(camera: CameraInfo) -> bool:
    """Whether the system keeps this program from the camera."""
    if sys.platform == "win32":
        return _windows_refuses()
    if sys.platform == "darwin":
        import AVFoundation  # noqa: PLC0415 - it comes with the enumerator, on macOS alone

        status = AVFoundation.AVCaptureDevice.authorizationStatusForMediaType_(AVFoundation.AVMediaTypeVideo)
        return status != MACOS_ALLOWED
    try:
        os.close(os.open(camera.path, os.O_RDWR))
    except OSError as error:
        return isinstance(error, PermissionError)
    return False


def _ask(device: cv2.VideoCapture, mode: Mode) -> float:
    """Gives the rate that the camera has agreed to."""
    device.set(cv2.CAP_PROP_FRAME_WIDTH, mode.size_px[0])
    device.set(cv2.CAP_PROP_FRAME_HEIGHT, mode.size_px[1])
    device.set(cv2.CAP_PROP_FPS, mode.best_fps)
    return device.get(cv2.CAP_PROP_FPS)


if sys.platform == "win32":
    import winreg
    from contextlib import suppress

    def _windows_refuses() -> bool:
        """The switches for the machine, for the user, and for desktop programs."""
        machine = winreg.HKEY_LOCAL_MACHINE
        user = winreg.HKEY_CURRENT_USER
        for root, path in (
            (machine, WINDOWS_CONSENT),
            (user, WINDOWS_CONSENT),
            (user, rf"{WINDOWS_CONSENT}\NonPackaged"),
        ):
            with suppress(OSError), winreg.OpenKey(root, path) as key:
                if winreg.QueryValueEx(key, "Value")[0] == "Deny":
                    return True
        return False
