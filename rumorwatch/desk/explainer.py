"""The registry's models, loaded once, and their reasons for a verdict."""

from functools import lru_cache
from threading import Lock

from models.model import Model
from models.reasons import Reasons, explain
from posts.window import Window
from store import registry
from store.database import Database


class Explainer:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._lock = Lock()  # a model's caches are not safe across threads
        self.model = lru_cache(maxsize=3)(self._load)
        self.reasons = lru_cache(maxsize=256)(self._explain)  # an open page asks again and again

    def warm_up(self) -> None:
        """Loads the current model now, so that the first reviewer does not wait for it."""
        with self._database.transaction() as connection:
            version = registry.current_version(connection)
        self.model(version).prepare()

    def _load(self, version: str) -> Model:
        with self._database.transaction() as connection:
            return registry.load(connection, version)

    def _explain(self, window: Window, version: str) -> Reasons:
        model = self.model(version)
        with self._lock:
            return explain(window, model)
