"""Logs go to standard error: as text for a person at a terminal, and otherwise as JSON Lines."""

import json
import logging
import sys
from datetime import UTC, datetime

_STANDARD = {*vars(logging.makeLogRecord({})), "message", "asctime"}


class _Json(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        entry = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "pid": record.process,
            "message": record.getMessage(),
            **{name: value for name, value in vars(record).items() if name not in _STANDARD},
        }
        if record.exc_info:
            entry["exception"] = self.formatException(record.exc_info)
        return json.dumps(entry, default=str)


def set_up() -> None:
    handler = logging.StreamHandler()
    text = logging.Formatter("%(asctime)s %(levelname)s %(message)s")
    handler.setFormatter(text if sys.stderr.isatty() else _Json())
    logging.basicConfig(handlers=[handler])
    for ours in ("rumorwatch", "streams"):
        logging.getLogger(ours).setLevel(logging.INFO)
    # The clients log every failed attempt. We report the outage once.
    for client in map(logging.getLogger, ("kafka", "aiokafka")):
        client.addHandler(logging.NullHandler())
        client.propagate = False
