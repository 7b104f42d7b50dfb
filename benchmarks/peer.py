"""Times a peer in its own environment: for each line on stdin, one pass over the frames in that .npy file."""

import sys
import time

import numpy as np

WARM_UP = 10

if sys.argv[1] == "mediapipe":
    import mediapipe

    process = mediapipe.solutions.face_mesh.FaceMesh(refine_landmarks=True).process
else:
    import eyetrax

    process = eyetrax.GazeEstimator().extract_features

for line in sys.stdin:
    frames = np.load(line.strip())
    if sys.argv[1] == "mediapipe":  # it takes RGB; the conversion is not counted against it
        frames = np.ascontiguousarray(frames[..., ::-1])
    for frame in frames[:WARM_UP]:
        process(frame)
    wall_s, cpu_s = time.perf_counter(), time.process_time()
    for frame in frames:
        process(frame)
    print((time.perf_counter() - wall_s) / len(frames), (time.process_time() - cpu_s) / len(frames), flush=True)
