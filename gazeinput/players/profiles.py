"""What is stored about a player: one versioned JSON file each."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import quote, unquote

import filelock
import msgspec
from msgspec import Struct

from gazeinput.config import Strengths, checked, config_folder, read_text
from gazeinput.errors import GazeInputError
from gazeinput.intent.gestures import WinkLevels
from gazeinput.pointing.mapping import Calibration
from gazeinput.storage import write_atomically

FORMAT = 4
ANY_RIG = ""  # the key of a calibration from stills, which names no camera
PREFIX = "player-"  # keeps clear of Windows's device names, such as CON
SUFFIX = ".json"
# Windows cannot replace a file that another program has open. What is saved meanwhile waits beside it, and counts.
NEWER_SUFFIX = ".newer"
MAX_ENCODED_NAME = 200
LOCK_WAIT_S = 0.5  # a save takes milliseconds, and frames wait meanwhile


class Profile(Struct, frozen=True, forbid_unknown_fields=True):
    version: int
    calibrations: dict[str, Calibration] = {}  # by rig (camera and screen), the newest last
    winks: tuple[WinkLevels, WinkLevels] = (WinkLevels(), WinkLevels())  # left, right
    face: tuple[float, ...] = ()  # a signature, kept only when switching by face is on
    strengths: Strengths = Strengths()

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
        write_atomically(path, content)
    except OSError as error:
        raise GazeInputError(f"{path}: not saved: {error.strerror}") from None


class ProfileStore:
    """The profiles in the config folder, by name. A name is any text. Several programs may use one store at once."""

    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder or config_folder() / "profiles"

    def names(self) -> list[str]:
        files = [*self.folder.glob(f"{PREFIX}*{SUFFIX}"), *self.folder.glob(f"{PREFIX}*{NEWER_SUFFIX}")]
        return sorted({unquote(path.stem.removeprefix(PREFIX)) for path in files})

    def path(self, name: str) -> Path:
        if not name.strip() or not name.isprintable() or len(encoded := quote(name, safe="")) > MAX_ENCODED_NAME:
            raise GazeInputError(f"{name[:40]!r} cannot name a profile: it is empty, unprintable or too long")
        return self.folder / f"{PREFIX}{encoded}{SUFFIX}"

    def load(self, name: str) -> Profile:
        """A blank profile for a new name."""
        self._refuse_lookalike(name)
        newer, path = self._files(name)
        if newer.exists():
            with suppress(GazeInputError):  # it has just taken the other's place
                return read_profile(newer)
        return read_profile(path) if path.exists() else BLANK

    def save(self, name: str, profile: Profile) -> None:
        self.update(name, lambda _: msgspec.structs.replace(profile))

    def update(self, name: str, change: Callable[[Profile], Profile]) -> Profile:
        """Change what is stored now, so that nothing which another program has saved is lost."""
        newer, path = self._files(name)
        with self._locked():
            stored = self.load(name)
            if (profile := change(stored)) is not stored:
                write_profile(newer, profile)
            with suppress(PermissionError, FileNotFoundError):
                os.replace(newer, path)
        return profile

    def rename(self, name: str, new_name: str) -> None:
        with self._locked():
            self._refuse_unknown(name)
            if new_name in self.names():
                raise GazeInputError(f"there is already a profile named {new_name!r}")
            self._refuse_lookalike(new_name, besides=name)
            with suppress(FileNotFoundError):
                os.replace(*self._files(name))
            self.path(name).rename(self._files(new_name)[0])  # in two steps, since only the case may change
            os.replace(*self._files(new_name))

    def delete(self, name: str) -> None:
        with self._locked():
            self._refuse_unknown(name)
            for path in reversed(self._files(name)):
                path.unlink(missing_ok=True)

    def _files(self, name: str) -> tuple[Path, Path]:
        return self.path(name).with_suffix(NEWER_SUFFIX), self.path(name)

    @contextmanager
    def _locked(self) -> Iterator[None]:
        lock = filelock.FileLock(self.folder.with_name(f"{self.folder.name}.lock"), LOCK_WAIT_S)
        try:
            lock.acquire(poll_interval=0.002)
        except OSError as error:
            raise GazeInputError(f"{self.folder}: {error.strerror or 'another program is saving there'}") from None
        try:
            yield
        finally:
            lock.release()

    def _refuse_unknown(self, name: str) -> None:
        if name not in self.names():
            raise GazeInputError(f"no profile named {name!r}; there are: {', '.join(self.names()) or 'none'}")

    def _refuse_lookalike(self, name: str, besides: str = "") -> None:
        """On Windows and macOS, names that differ only in case would be one file."""
        names = self.names()
        file = self.path(name).name.lower()
        for other in names if name not in names else ():
            if other != besides and f"{PREFIX}{quote(other, safe='')}{SUFFIX}".lower() == file:
                raise GazeInputError(f"{name!r} differs from the profile {other!r} only in case; use one or the other")
