"""The settings and best scores, kept in moonlit.json in the config folder."""

import msgspec
from msgspec import Struct

from gazeinput.config import checked, config_folder, read_text
from gazeinput.errors import GazeInputError
from gazeinput.storage import write_atomically

FORMAT = 1
BEST_KEPT = 5


class Saved(Struct):
    version: int = FORMAT
    scope_stays: bool = False  # a gesture switches the scope, for players who cannot hold one
    sound: bool = True
    taught: bool = False
    best: list[int] = []  # the highest first


class SaveFile:
    """One that cannot be read is left as it is, and `trouble` says so."""

    def __init__(self) -> None:
        self.saved = Saved()
        self.trouble = ""
        self._path = config_folder() / "moonlit.json"
        self._is_ours = True
        try:
            self.saved = self._read()
        except GazeInputError as error:
            self.trouble = f"Nothing will be saved. {error}"
            self._is_ours = False

    def add_score(self, score: int) -> None:
        self.saved.best = sorted([*self.saved.best, score], reverse=True)[:BEST_KEPT]
        self.write()

    def write(self) -> None:
        try:
            if self._is_ours:
                write_atomically(self._path, msgspec.json.encode(self.saved))
        except OSError as error:
            self.trouble = f"{self._path}: not saved: {error.strerror}"

    def _read(self) -> Saved:
        if not self._path.exists():
            return Saved()
        try:
            saved = checked(msgspec.json.decode(read_text(self._path)), Saved, str(self._path))
        except (msgspec.DecodeError, RecursionError) as error:
            raise GazeInputError(f"{self._path}: {error}") from None
        if saved.version > FORMAT:
            raise GazeInputError(f"{self._path} is from a newer gazeinput")
        return saved
