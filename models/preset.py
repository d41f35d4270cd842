"""What a preset is, and how one is found by name."""

from importlib import import_module
from pkgutil import iter_modules

from msgspec import Struct

import models.presets
from models.member import Member
from models.panel import Triage
from posts.errors import RumorwatchError


class Preset(Struct, frozen=True):
    members: dict[str, type[Member]]
    triage: Triage = Triage()
    chatter: bool = False  # whether the stacker also sees replies, as sources that are not rumors


def preset_names() -> list[str]:
    files = iter_modules(models.presets.__path__)
    return sorted(file.name.replace("_", "-") for file in files)


def preset_named(name: str) -> Preset:
    if name not in preset_names():
        raise RumorwatchError(f"No preset is named {name!r}. Try: {', '.join(preset_names())}.")
    return import_module(f"models.presets.{name.replace('-', '_')}").PRESET
