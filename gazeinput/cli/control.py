"""`gazeinput control`."""

import queue
import signal
import sys
import tempfile
import time
from argparse import Namespace
from pathlib import Path

from gazeinput.bus.link import Link
from gazeinput.cli.arguments import live_config, tracker_options
from gazeinput.config import Config, read_text
from gazeinput.control.controller import Controller
from gazeinput.control.desktop import Desktop
from gazeinput.control.guard import Guard
from gazeinput.control.maps import ControlMap, find_map, load_map
from gazeinput.live.monitors import MonitorChoice

HOTKEY_WAIT_S = 0.15  # the longest that it waits for a sample, and so that the hotkey waits


def control(args: Namespace) -> None:
    control_map = load_map(args.map)
    config = live_config(args)
    if args.print:
        print(read_text(find_map(args.map)), end="")
        return
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    desktop = Desktop()
    from gazeinput.control.speaker import Speaker  # noqa: PLC0415 - after Desktop has said what to install

    hotkeys: queue.SimpleQueue[None] = queue.SimpleQueue()
    desktop.listen_for(control_map.sleep.keys, lambda: hotkeys.put(None))
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as sounds:
        controller = Controller(control_map, config.gestures, desktop, Speaker(Path(sounds)), Guard().note)
        with Link(config, None, tracker_options(args)) as link:
            print(_how_to_wake(control_map), file=sys.stderr)
            try:
                _run(controller, link, hotkeys, config)
            finally:
                controller.release_all()


def _run(controller: Controller, link: Link, hotkeys: "queue.SimpleQueue[None]", config: Config) -> None:
    own_monitor, said = MonitorChoice(config).monitor, ""  # on Windows, asking also makes pixels the real ones
    while True:
        wait = link.wait if controller.needs_point and controller.is_awake else link.wait_for_gesture
        wait(min(max(controller.due_s - time.monotonic(), 0), HOTKEY_WAIT_S))
        status = link.status
        controller.update(link.poll(), status, status.monitor or own_monitor, time.monotonic())
        if not hotkeys.empty():
            hotkeys.get()
            controller.toggle()
        uncalibrated = controller.needs_point and status.state == "tracking" and not status.calibrated
        remark = "Run `gazeinput calibrate`, or the point is only rough" if uncalibrated else link.trouble
        if remark not in ("", said):
            print(said := remark, file=sys.stderr)


def _how_to_wake(control_map: ControlMap) -> str:
    sleep = control_map.sleep
    gesture = " or ".join(sleep.binding.gestures)
    return (
        f"Asleep. To wake it, hold {gesture} until the sound and then let go, or press {sleep.hotkey}. "
        "The same puts it to sleep. Ctrl-C stops."
    )
