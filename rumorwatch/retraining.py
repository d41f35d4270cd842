"""The retraining job. It writes once, at the end, so a run that is killed leaves nothing behind."""

from models.candidate import propose
from models.gate import Labelled
from posts.dumps import Corpus
from store import labels, posts, registry, retrainings
from store.database import Database
from store.retrainings import Retraining

MAX_LABELS = 100_000  # the newest


def retrain(database: Database, base: Corpus | None = None, base_name: str | None = None) -> str:
    """Builds a candidate, promotes it if it passes the gate, and says what it did."""
    with database.transaction(patience="1h") as connection:
        version, labels_version = registry.current_version(connection), labels.version(connection)
        # The answer would be the same, and it would undo an operator's rollback.
        if retrainings.already_tried(connection, version, labels_version, base_name):
            return f"Kept {version}. No label has changed since the last run."
        current = registry.load(connection, version)
        rulings = labels.newest_rulings(connection, MAX_LABELS)
        windows = sorted(posts.windows(connection, rulings), key=lambda window: window.id)
    labelled: list[Labelled] = [(window, rulings[window.id]) for window in windows]

    decision = propose(current, labelled, base)

    candidate, promote, reason = decision.candidate, decision.promote, decision.reason
    with database.transaction("exclusive") as connection:
        if promote and registry.current_version(connection) != version:
            promote, reason = False, "Another model was promoted while this candidate was built."
        if promote and candidate:
            registry.add(connection, candidate, "retrained")
            registry.promote(connection, candidate.version)
        tried = candidate.version if candidate else None
        retrainings.record(
            connection,
            Retraining(
                version, labels_version, base_name, tried, promote, reason, {**decision.figures}
            ),
        )
        return (
            f"{'Promoted' if promote else 'Kept'} {registry.current_version(connection)}. {reason}"
        )
