"""Print the gestures of a running `gazeinput serve`, without pygame."""

from gazeinput import Client

with Client() as client:
    for sample, gestures in client:
        for gesture in gestures:
            print(gesture.name, gesture.phase, "at", sample.point, flush=True)
