"""Runs MediaPipe's face mesh with iris, in an environment of its own: see `speed.py`.

With `live` it tracks the first camera until it is killed. With `frames` it prints the CPU seconds a frame for each
.npy file that is named on stdin.
"""

import sys
import time

import cv2
import mediapipe
import numpy as np

WARM_UP = 10
track = mediapipe.solutions.face_mesh.FaceMesh(refine_landmarks=True).process


def live() -> None:
    cv2.setNumThreads(1)  # as in our tracker: a pool's spinning would count against it
    camera = cv2.VideoCapture(0, cv2.CAP_V4L2)
    while True:
        track(cv2.cvtColor(camera.read()[1], cv2.COLOR_BGR2RGB))


def frames() -> None:
    for line in sys.stdin:
        images = np.ascontiguousarray(np.load(line.strip())[..., ::-1])  # it takes RGB; that is not counted against it
        for image in images[:WARM_UP]:
            track(image)
        began_s = time.process_time()
        for image in images:
            track(image)
        print((time.process_time() - began_s) / len(images), flush=True)


if __name__ == "__main__":
    {"live": live, "frames": frames}[sys.argv[1]]()
