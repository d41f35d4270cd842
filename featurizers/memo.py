"""A bounded cache that fills its gaps a batch at a time."""

from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterable, Sequence
from threading import Lock
from typing import Generic, TypeVar

Key = TypeVar("Key", bound=Hashable)
Value = TypeVar("Value")


class Memo(Generic[Key, Value]):
    """It holds `size` entries, or twice its largest batch, so that training does not thrash it."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._known: OrderedDict[Key, Value] = OrderedDict()
        self._lock = Lock()

    def get(
        self, keys: Sequence[Key], compute: Callable[[list[Key]], Iterable[Value]]
    ) -> list[Value]:
        with self._lock:
            known = self._known
            self._size = max(self._size, 2 * len(keys))
            if missing := [key for key in dict.fromkeys(keys) if key not in known]:
                known.update(zip(missing, compute(missing), strict=True))
            values = [known[key] for key in keys]
            for key in keys:
                known.move_to_end(key)
            while len(known) > self._size:
                known.popitem(last=False)
            return values
