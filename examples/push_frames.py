"""Track frames that you already have: `python push_frames.py VIDEO`."""

import sys

import cv2

from gazeinput.tracker import Tracker

tracker, video = Tracker(), cv2.VideoCapture(sys.argv[1])
while (read := video.read())[0]:
    sample, gestures = tracker.process(read[1], video.get(cv2.CAP_PROP_POS_MSEC) / 1000, pixels="bgr")
    print(sample.frame, sample.point, sample.reason)
