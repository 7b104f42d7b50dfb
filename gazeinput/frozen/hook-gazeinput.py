"""Bundle the tracker and its models, which a game never imports itself."""

from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata

hiddenimports = [
    *(f"gazeinput.cli.{name}" for name in ("serve", "calibrate", "cameras")),
    *collect_submodules("screeninfo"),
]
datas = collect_data_files("gazeinput", includes=["vision/weights", "calibration/*.json"]) + copy_metadata("gazeinput")
