"""What a preset is, and how one is found by name."""

from importlib import import_module
from pkgutil import iter_modules

from msgspec import Struct

import models.presets
from models.member import Trainable
from models.panel import Triage
from models.papers.options import Options
from models.papers.system import System
from posts.errors import RumorwatchError


class Preset(Struct, frozen=True):
    members: dict[str, type[Trainable]]
    triage: Triage = Triage()
    chatter: bool = False  # whether the stacker also sees replies, as sources that are not rumors


def preset_names() -> list[str]:
    files = iter_modules(models.presets.__path__)
    return sorted(file.name.replace("_", "-") for file in files)


def preset_named(name: str) -> Preset | System:
    if name not in preset_names():
        raise RumorwatchError(f"No preset is named {name!r}. Try: {', '.join(preset_names())}.")
    return import_module(f"models.presets.{name.replace('-', '_')}").PRESET


def check_options(options: Options, *names: str) -> None:
    """Fails unless the presets exist, and the options suit them."""
    systems = [preset for preset in map(preset_named, names) if isinstance(preset, System)]
    options.check({option for system in systems for option in system.takes})
