"""Figures on the development set that score.py does not give."""

import csv
from collections import Counter
from itertools import pairwise
from pathlib import Path
from typing import get_args

import numpy as np
from msgspec.structs import astuple

from benchmarks.common import MOVING_HEAD, STILL_HEAD, row, tracker_for
from benchmarks.data import DATA
from gazeinput.calibration.accuracy import expected_accuracy
from gazeinput.calibration.fit import Fixation
from gazeinput.calibration.labels import read_labels
from gazeinput.calibration.solver import solve
from gazeinput.capture.files import Video, read_still, stills_in
from gazeinput.config import Config, GestureConfig, Preset, load_config
from gazeinput.events import SHUT, Result
from gazeinput.players.recognition import FRONTAL_DEG, mean_signature, recognise
from gazeinput.pointing.pointer import Pointer
from gazeinput.tracker import Tracker
from gazeinput.vision.head_tracker import Cadence
from gazeinput.vision.observer import Effort, Observer


def played(tracker: Tracker, clip: str) -> list[Result]:
    return [tracker.process(frame.image, frame.time_s) for frame in Video(DATA / "clips" / clip)]


def gaze_of(results: list[Result]) -> np.ndarray:
    return np.array([astuple(sample.gaze) if sample.gaze else (np.nan, np.nan) for sample, _ in results])


def skipping() -> None:
    row("clip", "preset", "mean", "99th percentile, in degrees from every stage on every frame")
    gaps: dict[str, list[np.ndarray]] = {}
    for clip in MOVING_HEAD:
        thorough = Tracker()
        thorough.observer = Observer(Effort(Cadence(0, 0)))
        reference = gaze_of(played(thorough, clip))
        for preset in get_args(Preset)[:2]:
            apart = np.hypot(*(gaze_of(played(tracker_for(preset), clip)) - reference).T)
            gaps[f"{clip} | {preset}"] = [apart]
            gaps.setdefault(f"both | {preset}", []).append(apart)
    for title, parts in sorted(gaps.items()):
        row(title, np.nanmean(np.concatenate(parts)), np.nanpercentile(np.concatenate(parts), 99))


def jitter_and_blink_pairs() -> None:
    gaps_s = []
    minutes = 0.0
    for clip in STILL_HEAD + MOVING_HEAD:
        results = played(Tracker(), clip)
        gaze = gaze_of(results)
        windows = [
            i for i in range(0, len(gaze) - 10, 10) if all(s.movement == "fixation" for s, _ in results[i : i + 10])
        ]
        row(
            clip,
            "jitter: median RMS over 10-frame fixations, degrees",
            np.median([gaze[i : i + 10].var(0).sum() ** 0.5 for i in windows]),
        )
        blinks_s = [g.time_s for _, gestures in results for g in gestures if g.name == "blink"]
        gaps_s += [b - a for a, b in pairwise(blinks_s)]
        minutes += results[-1].sample.time_s / 60
    for window_s in sorted({0.25, 0.3, GestureConfig().double_blink_s, 0.4, 0.5, 0.7}):
        row(f"natural blink pairs a minute, within {window_s} s", sum(gap <= window_s for gap in gaps_s) / minutes)


def mirrored_eyes() -> None:
    tracker = Tracker()
    right = Counter[str]()
    for label in csv.DictReader((DATA / "eyes/labels.csv").read_text().splitlines()):
        eyes = tracker.process_still(read_still(DATA / "eyes/images" / label["file"])[:, ::-1]).eyes
        seen = [eye.openness for eye in (eyes.right, eyes.left)] if eyes else []
        states = [None if level is None else "shut" if level < SHUT else "open" for level in seen]
        right["winks" if label["left"] != label["right"] else label["left"]] += states == [
            label["left"],
            label["right"],
        ]
    row("mirrored stills read right", dict(right))


def winks_from_stills() -> None:
    """A second of a person's plain still, a second of their wink, and the plain one again."""
    outcomes = Counter[str]()
    for path in sorted((DATA / "eyes/images").glob("*-wink.png")):
        plain = read_still(path.with_name(path.name.replace("wink", "noglasses")))
        tracker = Tracker()
        frames = [plain] * 30 + [read_still(path)] * 30 + [plain] * 30
        said = [
            g for i, frame in enumerate(frames) for g in tracker.process(frame, i / 30).gestures if g.phase == "start"
        ]
        outcomes[", ".join(f"{g.name} after {g.time_s - 1:.2f} s" for g in said) or "nothing"] += 1
    row("sequences built from the wink stills", dict(outcomes))


def calibrations() -> None:
    """Errors are in percent of the screen's diagonal."""
    row(
        "person",
        "targets",
        "error",
        "expected",
        "measured over expected",
        "the left and the right eye alone, over both",
    )
    for folder in sorted((DATA / "gaze").iterdir()):
        tracker = Tracker(load_config(folder / "setup.toml") if (folder / "setup.toml").exists() else Config())
        setup = tracker.setup
        tests = fixations_of(tracker, folder / "test.csv")
        shape = np.divide(setup.screen[:2], np.hypot(*setup.screen[:2]))
        for labels in sorted(set(folder.glob("*.csv")) - {folder / "test.csv"}):
            calibration = solve(fixations_of(tracker, labels), setup).calibration
            misses = []
            for target, (left, right) in (test for test in tests if all(test.eyes)):
                choices = (left, right), (left, None), (None, right)
                points = [Pointer(setup.screen, calibration).update(0, eyes) for eyes in choices]
                misses.append([np.subtract(astuple(p or target), astuple(target)) * shape for p in points])  # type: ignore[arg-type]
            both, *alone = np.linalg.norm(misses, axis=2).mean(axis=0)
            expected = expected_accuracy(calibration, setup).error_share
            row(
                folder.name,
                labels.stem,
                100 * both,
                100 * expected,
                both / expected,
                *(error / both for error in alone),
            )


def fixations_of(tracker: Tracker, labels: Path) -> list[Fixation]:
    fixations = []
    for path, target in read_labels(labels):
        tracker.process_still(read_still(path))
        fixations += [Fixation(target, tracker.trusted_eyes)] * any(tracker.trusted_eyes)
    return fixations


def switching() -> None:
    """Each person is enrolled from two stills; every other still is a probe, then again with its person removed."""
    for name, enrol in ("pose", ("yaw+00_pitch+00", "yaw+15_pitch+00")), ("eyes", ("noglasses", "sad")):
        tracker = Tracker()
        counts = Counter[str]()
        faces = {}
        for path in stills_in(DATA / name / "images"):
            sample = tracker.process_still(image := read_still(path))
            frontal = sample.active and sample.head and max(map(abs, astuple(sample.head)[:2])) < FRONTAL_DEG
            faces[path.stem] = tracker.signature(image) if frontal else None
        people = sorted({stem[:2] for stem in faces})
        players = {
            p: mean_signature([f for stem, f in faces.items() if f and stem[:2] == p and stem[3:] in enrol])
            for p in people
        }
        for stem, face in faces.items():
            if stem[3:] not in enrol:
                found = recognise(face or (), players)
                counts["undecided" if found is None else "right" if found == stem[:2] else "wrong"] += 1
                counts["stranger taken"] += bool(
                    recognise(face or (), {p: f for p, f in players.items() if p != stem[:2]})
                )
                counts["facing the lens"] += bool(face)
        row(f"switching by face on {name}", dict(counts))


def unintended_gestures() -> None:
    """Nobody in these clips means a gesture."""
    counts = Counter[str]()
    minutes = 0.0
    for clip in [
        *STILL_HEAD,
        *MOVING_HEAD,
        "glance.mp4",
        *(DATA / "blinks").glob("*.avi"),
    ]:
        last = played(Tracker(), str(clip))[-1].sample
        counts.update(last.counts)
        minutes += last.time_s / 60
    for name, count in counts.items():
        row(f"{name}: times in {minutes:.1f} minutes, and a minute", count, count / minutes)


def smiles_from_stills() -> None:
    """Four seconds of a person's neutral portrait, then one of their smiling one."""
    found = []
    for neutral in sorted((DATA / "smiles/images").glob("*-neutral.jpg")):
        tracker = Tracker()
        smiling = neutral.with_name(neutral.name.replace("neutral", "smiling"))
        images = [read_still(neutral)] * 120 + [read_still(smiling)] * 30
        held = ["smile" in tracker.process(image, index / 30).sample.held for index, image in enumerate(images)]
        found.append(held[-1] and not any(held[:120]))
    row(f"smiles found, of {len(found)}", sum(found))


if __name__ == "__main__":
    for measure in (
        skipping,
        jitter_and_blink_pairs,
        mirrored_eyes,
        winks_from_stills,
        calibrations,
        switching,
        unintended_gestures,
        smiles_from_stills,
    ):
        measure()
