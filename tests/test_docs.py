"""The manual and the product say the same."""

import re
import tomllib
from typing import get_args

import msgspec
import pytest

import gazeinput.pygame
from gazeinput import commands, events
from gazeinput.bus import osc_addresses
from gazeinput.bus.recording import read_recording
from gazeinput.config import Config, checked
from gazeinput.control.maps import ControlMap, load_map
from tests.helpers import ROOT

PROTOCOL = (ROOT / "docs/protocol.md").read_text(encoding="utf-8")


def field_names(kind):
    """Of a struct and of all that it holds."""
    if isinstance(kind, type) and issubclass(kind, msgspec.Struct):
        return {name for field in msgspec.structs.fields(kind) for name in (field.name, *field_names(field.type))}
    return {name for argument in get_args(kind) for name in field_names(argument)}


@pytest.mark.parametrize("kind", get_args(events.Message))
def test_every_field_is_documented_and_every_documented_field_is_sent(kind):
    section = PROTOCOL.split(f"### {kind.__name__.lower()}\n")[1].split("\n#")[0]
    table = section.split("| Field |")[1].split("\n\n")[0]
    assert field_names(kind) - {"v"} <= set(re.findall(r"`(\w+)`", table))
    first_column = " ".join(line.split("|")[1] for line in table.splitlines()[2:])
    assert set(re.findall(r"`(\w+)`", first_column)) == set(kind.__struct_fields__) - {"v"}


def test_the_commands_are_as_documented():
    rows = re.findall(r"^\| `(\w+)` \|(.*?)\|", PROTOCOL.split("## Commands")[1].split("## Leases")[0], re.MULTILINE)
    documented = {name: tuple(re.findall(r"`(\w+)`", fields)) for name, fields in rows[1:]}
    assert documented == {kind.__struct_config__.tag: kind.__struct_fields__ for kind in get_args(commands.Command)}


def test_osc_addresses_and_types_are_as_documented():
    calibrating = events.Status(
        monitor=events.Monitor(0, 0, 1, 1),
        accuracy=events.Accuracy(2, 0.05),
        calibration=events.Progress("lens", "running", 0, "look_at_lens", ""),
    )
    sent = {
        re.sub(r"(count|held|gesture)/.*", r"\1/NAME", address): "".join(type(value).__name__[0] for value in values)
        for message in (*read_recording(ROOT / "tests/stored/recording-1.jsonl"), calibrating)
        for address, values in osc_addresses.native(message)
    }
    assert sent == dict(re.findall(r"^\| `(/\S+)` \| `([fi]+)` \|", PROTOCOL, re.MULTILINE))


@pytest.mark.parametrize(
    ("title", "names", "first"),
    [
        ("reason", events.ADVICE, 1),
        ("cue", events.CUES, 1),
        ("notice", get_args(events.Notice), 1),
        *((kind.lower(), get_args(getattr(events, kind)), 0) for kind in ("Presence", "State", "Step", "Phase")),
    ],
)
def test_the_codes_are_as_documented(title, names, first):
    assert (
        f"| {title} | " + ", ".join(f"{number} `{name}`" for number, name in enumerate(names, first)) + " |" in PROTOCOL
    )


def test_the_documented_settings_are_the_defaults():
    text = (ROOT / "docs/settings.md").read_text(encoding="utf-8").split("```toml")[1].split("```")[0]
    assert checked(tomllib.loads(text), Config, "") == Config()
    assert checked(tomllib.loads(text.replace("\n# ", "\n")), Config, "").osc[0].profile == "vrchat"


def test_the_readme_shows_the_example_that_is_tested():
    snippet = (ROOT / "README.md").read_text(encoding="utf-8").split("```python\n")[1].split("```")[0]
    assert snippet == (ROOT / "examples/five_lines.py").read_text()


def test_all_that_the_pygame_guide_names_can_be_imported_from_its_package():
    guide = (ROOT / "docs/pygame.md").read_text(encoding="utf-8")
    classes = set(re.findall(r"`([A-Z][a-z]+(?:[A-Z][a-z]+)*)[`(]", guide)) - {"None", "True", "Renderer"}
    assert {"GazeInput", "GateConfig", "Imitation"} <= classes <= set(gazeinput.pygame.__all__)


def test_the_documented_control_map_loads_and_shows_the_defaults(tmp_path):
    text = (ROOT / "docs/control.md").read_text(encoding="utf-8").split("```toml")[1].split("```")[0]
    (path := tmp_path / "map.toml").write_text(text)
    loaded = load_map(str(path))
    assert (loaded.pointer, loaded.sleep) == (ControlMap().pointer, ControlMap().sleep)
