"""What is stored about a player: one versioned JSON file each."""

import os
import tempfile
from pathlib import Path
from urllib.parse import quote, unquote

import msgspec
from msgspec import Struct

from gazeinput.config import checked, config_folder, read_text
from gazeinput.errors import GazeInputError
from gazeinput.intent.gestures import WinkLevels
from gazeinput.pointing.mapping import Calibration

FORMAT = 3
ANY_RIG = ""  # the key of a calibration from stills, which names no camera
PREFIX, SUFFIX = "player-", ".json"  # the prefix keeps clear of Windows's device names, such as CON
MAX_ENCODED_NAME = 200


class Profile(Struct, frozen=True, forbid_unknown_fields=True):
    version: int
    calibrations: dict[str, Calibration] = {}  # by rig (camera and screen), the newest last
    winks: tuple[WinkLevels, WinkLevels] = (WinkLevels(), WinkLevels())  # left, right
    face: tuple[float, ...] = ()  # a signature, kept only when switching by face is on

    def calibration(self, rig: str) -> Calibration:
        """For a rig that is new, what is known of the player's eyes; for ANY_RIG, the newest."""
        if found := self._for(rig):
            return found
        newest = next(reversed(self.calibrations.values()), Calibration())
        return newest if rig == ANY_RIG else newest.of_eyes()

    def knows(self, rig: str) -> bool:
        """False too for a calibration with an earlier eye network, which serves only until there is a new one."""
        return (found := self._for(rig)) is not None and found.is_current

    def with_calibration(self, rig: str, calibration: Calibration) -> "Profile":
        others = {key: value for key, value in self.calibrations.items() if key != rig}
        return msgspec.structs.replace(self, version=FORMAT, calibrations=others | {rig: calibration})

    def _for(self, rig: str) -> Calibration | None:
        return self.calibrations.get(rig) or self.calibrations.get(ANY_RIG)


BLANK = Profile(FORMAT)


def read_profile(path: Path | str) -> Profile:
    """Raises GazeInputError for a file that is missing, damaged or from a newer version."""
    try:
        data = msgspec.json.decode(read_text(Path(path)))
    except (msgspec.DecodeError, RecursionError) as error:
        raise GazeInputError(f"{path}: damaged profile: {error}") from None
    if isinstance(data, dict) and isinstance(version := data.get("version"), int) and version > FORMAT:
        raise GazeInputError(f"{path}: this profile is from a newer gazeinput (format {version}); upgrade to use it")
    return checked(data, Profile, f"{path}: damaged profile")


def write_profile(path: Path, profile: Profile) -> None:
    """All or nothing, and never over a file that is not a readable profile."""
    if path.exists():
        read_profile(path)
    content = msgspec.json.format(msgspec.json.encode(profile)) + b"\n"
    checked(msgspec.json.decode(content), Profile, f"{path}: not saved, the calibration is not plausible")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=".saving-") as folder:
            with open(Path(folder, "profile"), "wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            os.replace(file.name, path)
    except OSError as error:
        raise GazeInputError(f"{path}: not saved: {error.strerror}") from None


class ProfileStore:
    """The profiles in the config folder, by name. A name is any text."""

    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder or config_folder() / "profiles"

    def names(self) -> list[str]:
        return sorted(unquote(path.stem.removeprefix(PREFIX)) for path in self.folder.glob(f"{PREFIX}*{SUFFIX}"))

    def path(self, name: str) -> Path:
        if not name.strip() or not name.isprintable() or len(encoded := quote(name, safe="")) > MAX_ENCODED_NAME:
            raise GazeInputError(f"{name[:40]!r} cannot name a profile: it is empty, unprintable or too long")
        return self.folder / f"{PREFIX}{encoded}{SUFFIX}"

    def load(self, name: str) -> Profile:
        """A blank profile for a new name."""
        return read_profile(self.path(name)) if self.path(name).exists() else BLANK

    def save(self, name: str, profile: Profile) -> None:
        write_profile(self.path(name), profile)

    def rename(self, name: str, new_name: str) -> None:
        if self.path(new_name).exists():
            raise GazeInputError(f"there is already a profile named {new_name!r}")
        self._existing(name).rename(self.path(new_name))

    def delete(self, name: str) -> None:
        self._existing(name).unlink()

    def _existing(self, name: str) -> Path:
        if not self.path(name).exists():
            raise GazeInputError(f"no profile named {name!r}; there are: {', '.join(self.names()) or 'none'}")
        return self.path(name)
