"""`gazeinput calibrate`."""

# ruff: noqa: PLC0415 - the window and the stills need different libraries, which must not share a process

from argparse import Namespace

from gazeinput.cli.arguments import file_config
from gazeinput.errors import GazeInputError
from gazeinput.gaze.labels import read_labels
from gazeinput.gaze.profiles import ANY_RIG, BLANK, read_profile, write_profile
from gazeinput.gaze.solver import Fixation, solve


def calibrate(args: Namespace) -> None:
    if bool(args.labels) != bool(args.out) or (args.setup and not args.labels):
        raise GazeInputError("--from and --out go together, and --setup goes with them; a window takes --config")
    if args.labels:
        _from_stills(args)
    else:
        from gazeinput.cli import windows

        windows.calibrate(args)


def _from_stills(args: Namespace) -> None:
    from gazeinput.capture.files import read_still
    from gazeinput.tracker import Tracker

    labels, tracker = read_labels(args.labels), Tracker(file_config(args))
    profile = read_profile(args.out) if args.out.exists() else BLANK
    fixations, reasons = [], set()
    for label in labels:
        reasons.add(tracker.process_still(read_still(label.path)).reason or "eyes_shut")
        if any(tracker.trusted_eyes):
            fixations.append(Fixation(label.target, tracker.trusted_eyes))
    if not fixations:
        raise GazeInputError(f"{args.labels}: no still is usable ({', '.join(sorted(reasons))})")
    solution = solve(fixations, tracker.setup)
    write_profile(args.out, profile.with_calibration(ANY_RIG, solution.calibration))
    expected = f"; expect an error of about {solution.error_deg:.1f} degrees" if solution.error_deg else ""
    print(f"Calibrated from {len(fixations)} of {len(labels)} stills{expected}.")
