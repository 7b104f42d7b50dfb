"""`gazeinput calibrate`."""

# ruff: noqa: PLC0415 - the window and the stills need different libraries, which must not share a process

from argparse import Namespace

from msgspec.structs import astuple

from gazeinput.calibration.accuracy import expected_accuracy
from gazeinput.calibration.fit import Fixation
from gazeinput.calibration.labels import read_labels
from gazeinput.calibration.solver import solve
from gazeinput.cli.arguments import file_config
from gazeinput.errors import GazeInputError
from gazeinput.players.profiles import ANY_RIG, BLANK, read_profile, write_profile


def calibrate(args: Namespace) -> None:
    if bool(args.labels) != bool(args.out) or (args.setup and not args.labels):
        raise GazeInputError("--from and --out go together, and --setup goes with them; a window takes --config")
    if args.labels and args.check:
        raise GazeInputError("--check shows dots in a window; it does not go with --from")
    if args.labels:
        _from_stills(args)
    else:
        from gazeinput.cli import windows

        windows.calibrate(args)


def _from_stills(args: Namespace) -> None:
    from gazeinput.capture.files import read_still
    from gazeinput.tracker import Tracker

    labels = read_labels(args.labels)
    tracker = Tracker(file_config(args))
    profile = read_profile(args.out) if args.out.exists() else BLANK
    fixations = []
    reasons = set()
    for label in labels:
        reasons.add(tracker.process_still(read_still(label.path)).reason or "eyes_shut")
        if any(tracker.trusted_eyes):
            fixations.append(Fixation(label.target, tracker.trusted_eyes))
    if not fixations:
        raise GazeInputError(f"{args.labels}: no still is usable ({', '.join(sorted(reasons))})")
    solution = solve(fixations, tracker.setup)
    write_profile(args.out, profile.with_calibration(ANY_RIG, solution.calibration))
    if solution.lens_left_out:
        print("The other targets show that the look at the lens went elsewhere, so it is left out.")
    error_deg, error_share = astuple(expected_accuracy(solution.calibration, tracker.setup))
    print(
        f"Calibrated from {len(fixations)} of {len(labels)} stills; "
        f"expect an error of about {error_deg} degrees, {error_share:.1%} of the screen's diagonal."
    )
