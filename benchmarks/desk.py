"""How long the desk's pages take with many conversations stored, and what its indexes cost a write.

Run it as `python -m benchmarks.desk [CONVERSATIONS]`. The posts are fictional, and written by SQL.
"""

import os
import sys
import time
from collections.abc import Iterable
from statistics import median
from tempfile import TemporaryDirectory

import httpx
from sqlalchemy import text

from rumorwatch.demo.show import EVENT
from rumorwatch.desk.access import Access, Alone
from rumorwatch.desk.server import serving
from rumorwatch.desk.services import Services
from rumorwatch.local import Postgres
from store import registry, schema
from store.database import Database
from streams.direct import DirectInlet
from streams.replay import Recording
from streams.step import Step

LOADS = 15
WRITES = 10_000
INDEXES = "verdicts_by_probability, spread_by_heat, history_moved_by_labels"
PAGES = [
    "/",
    "/?sort=spread",
    "/?sort=time",
    "/?period=hour",
    "/?period=all",
    "/?status=flagged&sort=spread",
    "/?status=labelled",
    "/?q=chlorine",
    "/models",
]
# Copies of the demo's verdicts, spread over two days. One in 200 is labelled, and one in 1,000
# has its posts and history stored too.
FILL = """
CREATE TEMP TABLE seeds AS
SELECT row_number() OVER () - 1 AS seed, * FROM verdicts WHERE probability IS NOT NULL;
CREATE TEMP VIEW copies AS
SELECT n, 'c' || n AS id, now() - (:count - n) * interval '2 days' / :count AS at, seeds.*
FROM generate_series(1, :count) n JOIN seeds ON seed = n % (SELECT count(*) FROM seeds);
INSERT INTO conversations SELECT id, revision, revision, false, at FROM copies;
INSERT INTO verdicts (conversation_id, revision, probability, label, model_probability, replies,
    scores, shares, model_version, labels_version, updated_at, cause, text, author, platform,
    created_at)
SELECT id, revision, p, CASE WHEN p >= 0.5 THEN 'rumor' ELSE 'non-rumor' END, p, replies,
    scores, shares, model_version, 0, at, cause, text || ' ' || n, author, 'twitter', at
FROM (SELECT *, random() ^ 4 AS p FROM copies) scored;
INSERT INTO spread
SELECT id, replies, 0, extract(epoch FROM at) / 3600 + 3 * random() FROM copies;
INSERT INTO rulings
SELECT id, label, at, n, label, probability, model_version, false FROM copies WHERE n % 200 = 0;
INSERT INTO posts (id, conversation_id, deleted, created_at, content, version)
SELECT replace(p.id, p.conversation_id, c.id), c.id, false, p.created_at,
    (content::jsonb || jsonb_build_object('id', replace(p.id, p.conversation_id, c.id),
        'text', (content ->> 'text') || ' ' || n))::json, 1
FROM copies c JOIN posts p USING (conversation_id) WHERE n % 1000 = 1 AND NOT deleted;
INSERT INTO history (conversation_id, revision, probability, label, replies, scores, shares,
    model_version, labels_version, updated_at, cause)
SELECT id, r, probability, label, r, scores, shares, model_version, 0, at, cause
FROM copies, generate_series(1, 20) r WHERE n % 1000 = 1;
ANALYZE
"""
REWRITE = """
UPDATE verdicts SET probability = random(), revision = revision + 1
WHERE conversation_id = ANY(:ids);
UPDATE spread SET heat = heat + random(), replies = replies + 1 WHERE conversation_id = ANY(:ids)
"""


def main(count: int) -> None:
    with TemporaryDirectory() as folder, Postgres(folder) as postgres:
        database = Database(postgres.url)
        schema.upgrade(database)
        registry.seed(database)
        inlet = DirectInlet(Step(database))
        with Recording(EVENT) as recording:
            list(recording.play(inlet))
        with database.transaction() as connection:
            connection.execute(text(FILL), {"count": count})

        print(f"{count:,} conversations, {os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}")
        with (
            serving(Services(database, inlet), Access(Alone("reviewer-1"))) as address,
            httpx.Client(base_url=address, timeout=None, trust_env=False) as client,
        ):
            for page in PAGES:
                _report(client, page, [page] * LOADS)
            _report(client, "a search that finds nothing", ["/?q=nowhere"] * 3)
            for page in ("/conversation", "/conversation/reasons"):  # each for the first time
                _report(client, page, (f"{page}?id=c{n}" for n in range(1, count, 1000)[-LOADS:]))

        indexed = _write_cost(database, count)
        with database.transaction() as connection:
            connection.execute(text(f"DROP INDEX {INDEXES}"))
        bare = _write_cost(database, count)
        print(f"Rewriting a verdict and its spread: {indexed:.0f} µs; {bare:.0f} µs with no index")
        print(f"Load {os.getloadavg()[0]:.1f}")
        database.close()


def _report(client: httpx.Client, name: str, pages: Iterable[str]) -> None:
    took = [1000 * client.get(page).raise_for_status().elapsed.total_seconds() for page in pages]
    print(f"{name:<32} median {median(took):5.0f} ms, slowest {max(took):5.0f} ms", flush=True)


def _write_cost(database: Database, count: int) -> float:
    """Microseconds for each conversation, in the quickest of several rounds over the latest."""
    ids = [f"c{n}" for n in range(count, 0, -3)[:WRITES]]
    rounds = []
    for _ in range(6):
        began = time.perf_counter()
        with database.transaction() as connection:
            connection.execute(text(REWRITE), {"ids": ids})
        rounds.append(time.perf_counter() - began)
    return 1e6 * min(rounds) / len(ids)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 1_000_000)
