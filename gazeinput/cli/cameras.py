"""`gazeinput cameras`."""

from argparse import Namespace

from gazeinput.capture.devices import list_cameras


def show(_: Namespace) -> None:
    for camera in list_cameras():
        print(f"{camera.index}: {camera.label}")
