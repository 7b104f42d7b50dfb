"""PyInstaller support: a frozen game starts a second copy of itself as its tracker."""

from pathlib import Path

TRACKER_FLAG = "--gazeinput-tracker"


def hook_dirs() -> list[str]:
    return [str(Path(__file__).parent)]
