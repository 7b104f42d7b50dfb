"""The command line's subcommands and flags, and how flags go over the config file."""

import argparse
import math
from importlib.metadata import version
from pathlib import Path
from typing import Any, get_args

from gazeinput.config import Config, OscFormat, OscTarget, Preset, checked, load_config


def positive(text: str) -> float:
    if not 0 < (number := float(text)) < math.inf:
        raise ValueError(text)
    return number


FLAGS: dict[str, dict[str, Any]] = {
    "--config": {"type": Path, "metavar": "FILE", "help": "settings, in place of the user's config.toml"},
    "--setup": {"type": Path, "metavar": "FILE", "help": "screen and camera geometry, in the config's format"},
    "--source": {"help": "a camera's name or index, `auto`, a video file, or `mouse`"},
    "--port": {"type": int, "help": "the bus's port; commands then go to the next"},
    "--preset": {"choices": get_args(Preset), "help": "CPU cost against accuracy"},
    "--player": {"metavar": "NAME", "help": "the stored profile to use"},
    "--osc": {
        "action": "append",
        "metavar": "[PROFILE@]HOST:PORT",
        "help": f"send there too; any part alone will do. Profiles: {', '.join(get_args(OscFormat))}",
    },
    "--log": {"type": Path, "metavar": "FILE", "help": "append a log, for a bug report; it holds no image"},
    "--speed": {"type": positive, "default": 1.0, "help": "play a file this many times as fast"},
}
LIVE = ("--config", "--source", "--port", "--preset", "--player")


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object) -> None:  # type: ignore[override]
        print(version("gazeinput"))
        parser.exit()


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(prog="gazeinput", description="Gaze, blink and wink controls from a webcam.")
    top.add_argument("--version", action=_Version, nargs=0, help="print the version")
    subcommands = top.add_subparsers(required=True, metavar="COMMAND")

    def add(name: str, run: str, summary: str, *flags: str) -> argparse.ArgumentParser:
        command = subcommands.add_parser(name, help=summary, description=summary)
        command.set_defaults(run=run)
        for flag in *flags, "--log":
            command.add_argument(flag, **FLAGS[flag])
        return command

    add("demo", "windows:demo", "play the demo game", *LIVE)
    serve = add("serve", "serve:serve", "run the tracker", *LIVE, "--osc", "--speed")
    serve.add_argument("--loop", action="store_true", help="play a file again and again")
    serve.add_argument("--for-game", action="store_true", help="run only while a game uses it, and wait for a camera")
    analyze = add(
        "analyze", "analyze:analyze", "print what a video or images show, as JSON lines", "--setup", "--preset"
    )
    analyze.add_argument("path", type=Path, help="a video, an image or a folder of images")
    analyze.add_argument("--expressions", action="store_true", help="give the gestures smile and brows_raised too")
    analyze.add_argument("--profile", type=Path, metavar="FILE", help="a profile, as `calibrate --out` writes")
    calibrate = add("calibrate", "calibrate:calibrate", "calibrate in a window, or from stills", *LIVE, "--setup")
    step = calibrate.add_mutually_exclusive_group()
    step.add_argument(
        "--step",
        choices=("quick", "lens", "5", "9", "winks", "expressions"),
        default="quick",
        help="quick is the lens and two dots; 5 and 9 show that many dots",
    )
    step.add_argument("--check", action="store_true", help="measure your error on fresh dots, and change nothing")
    calibrate.add_argument("--from", dest="labels", type=Path, metavar="LABELS.csv", help="stills, by file, x and y")
    calibrate.add_argument("--out", type=Path, metavar="FILE", help="where --from writes the profile")
    control = add("control", "control:control", "press keys and move the mouse in any other program", *LIVE)
    control.add_argument(
        "map",
        nargs="?",
        default="point-and-click",
        metavar="FILE",
        help="a TOML map, or point-and-click (the default), first-person or gestures-only",
    )
    control.add_argument("--print", action="store_true", help="check the map and print it, to start your own from")
    add("monitor", "windows:monitor", "watch the point, eyes, head, gate and timing", *LIVE)
    add("doctor", "doctor:doctor", "check cameras, light, ports and models", "--config", "--source", "--port")
    add("cameras", "cameras:show", "list the cameras, without turning any on")
    bundle = add("bundle", "bundle:bundle", "build a tracker that a game can ship, for players with no Python")
    bundle.add_argument("folder", type=Path, nargs="?", default=Path("gazeinput-tracker"), help="a new folder")
    record = add("record", "record:record", "write a running tracker's events to a new file", "--config", "--port")
    record.add_argument("path", type=Path)
    record.add_argument("--seconds", type=positive, default=math.inf, help="stop after this long")
    replay = add("replay", "serve:replay", "play a recording on the bus", "--config", "--port", "--osc", "--speed")
    replay.add_argument("path", type=Path)
    actions = add("profiles", "profiles:show", "list, rename or delete stored profiles").add_subparsers(
        metavar="ACTION"
    )
    for action, names in {"list": (), "rename": ("name", "new_name"), "delete": ("name",)}.items():
        command = actions.add_parser(action, help=" ".join(names).upper())
        command.set_defaults(run=f"profiles:{action if names else 'show'}")
        for name in names:
            command.add_argument(name)
    return top


def live_config(args: argparse.Namespace) -> Config:
    """The config file, with the flags over it."""
    config = load_config(args.config)
    flag = vars(args).get
    return config.with_changes(
        tracker=config.tracker.with_changes(source=flag("source"), preset=flag("preset"), profile=flag("player")),
        bus=config.bus.with_changes(port=flag("port")),
        osc=[osc_target(text) for text in args.osc] if flag("osc") else None,
    )


def tracker_options(args: argparse.Namespace) -> dict[str, Any]:
    """The flags for a tracker that this command starts."""
    return {name: getattr(args, name) for name in ("source", "player", "preset", "config")}


def file_config(args: argparse.Namespace) -> Config:
    """Only `--setup`, so that files give the same result on any machine."""
    config = load_config(args.setup) if args.setup else Config()
    gestures = config.gestures.with_changes(expressions=vars(args).get("expressions", False))
    return config.with_changes(tracker=config.tracker.with_changes(preset=args.preset), gestures=gestures)


def osc_target(text: str) -> OscTarget:
    profile, _, place = (text, "", "") if text in get_args(OscFormat) else text.rpartition("@")
    host, _, port = place.rpartition(":") if place.isdecimal() or ":" in place.rpartition("]")[2] else (place, "", "")
    parts = {"profile": profile, "host": host.strip("[]"), "port": int(port) if port.isdecimal() else port}
    return checked({key: value for key, value in parts.items() if value != ""}, OscTarget, f"--osc {text}")
