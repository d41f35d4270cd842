"""Quix Streams with no model: windows in its state, a topic, and its own Postgres sink."""

from typing import Any

from quixstreams import Application, State
from quixstreams.sinks.community.postgresql import PostgreSQLSink
from sqlalchemy import make_url

from benchmarks.peers import common


def on_message(message: dict[str, Any], key: str, _time: int, _headers: Any, state: State) -> Any:
    window = state.get("window") or common.new_window()
    revision = window["revision"]
    due = common.update(window, key, message)
    if window["revision"] != revision:
        state.set("window", window)
    return common.verdict(key, window, 0.0) if due else None


app = Application(
    common.KAFKA,
    consumer_group=common.NAME,
    auto_offset_reset="earliest",
    commit_interval=1,
    loglevel="WARNING",
    producer_extra_config={"linger.ms": 20},
)
url = make_url(common.DATABASE_URL)
common.Table()
sink = PostgreSQLSink(
    *(url.host, url.port, url.database, url.username, url.password, "peer", common.NAME),
    schema_auto_update=False,
    primary_key_columns="conversation_id",
    upsert_on_primary_key=True,
    include_metadata=False,
)
frame = app.dataframe(app.topic(common.INPUT, key_deserializer="str"))
frame = frame.apply(on_message, stateful=True, metadata=True).filter(bool)
frame.to_topic(app.topic(common.OUTPUT, key_serializer="str"))
frame.sink(sink)
common.announce()
app.run()
