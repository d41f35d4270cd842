"""How far each conversation has spread. It is kept beside the verdict, outside the model.

`heat` is ln Σ exp(t), over the hours t at which its replies and reposts were stored. So
exp(heat - now) is roughly how many came in the last hour, and sorting by heat sorts by that
without any row having to be updated as time passes.
"""

import time
from collections.abc import Mapping
from functools import cache
from math import log

from msgspec import Struct
from sqlalchemy import Connection, Executable, func

from store.rows import inserting, write
from store.tables import spread

_NEGLIGIBLE = 40  # exp(-40) is lost in rounding, and Postgres calls an underflow an error


class Change(Struct):
    replies: int = 0
    reposts: int = 0


def add(connection: Connection, changes: Mapping[str, Change]) -> None:
    now = time.time() / 3600
    rows = [
        {
            "conversation_id": id_,
            "replies": change.replies,
            "reposts": change.reposts,
            "heat": now + log(gain) if (gain := change.replies + change.reposts) > 0 else 0,
        }
        for id_, change in sorted(changes.items())
    ]
    write(connection, _adding(), rows)


@cache
def _adding() -> Executable:
    statement = inserting(spread, spread.c.keys())
    old, new = spread.c, statement.excluded
    gap = func.least(func.abs(old.heat - new.heat), _NEGLIGIBLE)
    totals = {
        "replies": old.replies + new.replies,
        "reposts": old.reposts + new.reposts,
        "heat": func.greatest(old.heat, new.heat) + func.ln(1 + func.exp(-gap)),
    }
    return statement.on_conflict_do_update(index_elements=["conversation_id"], set_=totals)
