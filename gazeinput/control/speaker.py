"""Tell the player, by a sound and a line, whether `gazeinput control` is awake."""

import logging
import sys
import threading
from pathlib import Path

import playsound3

from gazeinput.control.controller import News
from gazeinput.tones import wav_of

SOUNDS: dict[News, list[float]] = {"ready": [659], "awake": [523, 659, 1047], "asleep": [659, 523, 330]}
BELL = "\a"
log = logging.getLogger(__name__)


class Speaker:
    """`folder` takes the sounds' files, and must outlast it."""

    def __init__(self, folder: Path) -> None:
        self._files = {news: folder / f"{news}.wav" for news in SOUNDS}
        for news, path in self._files.items():
            path.write_bytes(wav_of(SOUNDS[news], volume=0.4))

    def __call__(self, news: News) -> None:
        if news != "ready":
            print(f"{news.capitalize()}.", file=sys.stderr)
        threading.Thread(target=self._play, args=(news,), daemon=True).start()  # starting a player takes a while

    def _play(self, news: News) -> None:
        try:
            playsound3.playsound(self._files[news])
        except (playsound3.playsound3.PlaysoundException, OSError) as error:
            log.warning("no sound: %s", error)
            print(BELL, end="", file=sys.stderr, flush=True)
