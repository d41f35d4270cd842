"""The libraries that only the papers' models need."""

from importlib import import_module
from typing import Any

from posts.errors import RumorwatchError


def require(name: str) -> Any:
    try:
        return import_module(name)
    except ModuleNotFoundError:
        raise RumorwatchError(
            f"This model needs {name}. In rumorwatch's folder, run: pip install -e '.[papers]'"
        ) from None
