"""Scoring stored conversations with the current model and labels."""

import logging
from collections.abc import Collection, Sequence

import numpy as np
from sqlalchemy import Connection

from models.live import Learner
from models.model import Model
from models.scorer import score
from models.verdict import TOLERANCE, Cause, Verdict, call
from store import conversations, labels, posts, registry, verdicts
from store.rescoring import Standing

log = logging.getLogger(__name__)


class Judge:
    """One process's copy of the current model and of the live learner."""

    def __init__(self, connection: Connection, threshold: float | None = None) -> None:
        self._threshold = threshold
        self._adopt(registry.load(connection, registry.current_version(connection)))
        self.catch_up(connection)

    def catch_up(self, connection: Connection) -> None:
        """Call it before the transaction changes any label: those changes may be rolled back."""
        if (version := registry.current_version(connection)) != self.model.version:
            self._adopt(registry.load(connection, version))
            log.info("scoring with model %s", version, extra={"model_version": version})
        examples, labels_version = labels.changes(connection, since=self.learner.version)
        if examples:
            self.learner.update(examples)
            self.learner.version = labels_version

    def revise(self, connection: Connection, ids: Collection[str], cause: Cause) -> int:
        """Scores conversations that the caller has locked. Returns how many got a revision."""
        if not ids:
            return 0
        windows = posts.windows(connection, ids)
        verdicts.retract(connection, set(ids) - {window.id for window in windows})
        scored = score(windows, self.model, self.learner, self._threshold)
        return verdicts.revise(connection, scored, cause)

    def refresh(self, connection: Connection, standing: Sequence[Standing]) -> int:
        """Revises those that the current model, threshold or labels would change."""
        threshold = self.model.threshold if self._threshold is None else self._threshold
        by_model = {
            row.conversation_id
            for row in standing
            if row.model_version != self.model.version
            or row.label != call(row.probability, threshold)
        }
        rest = [
            row
            for row in standing
            if row.conversation_id not in by_model and row.model_probability is not None
        ]
        unmoved = np.array([row.model_probability for row in rest], dtype=float)
        moved = self.learner.adjust([row.text for row in rest], unmoved).tolist() if rest else []
        by_label = {
            row.conversation_id
            for row, probability in zip(rest, moved, strict=True)
            if abs(probability - (row.probability or 0)) >= TOLERANCE
            or row.label != call(probability, threshold)
        }
        conversations.lock(connection, by_model | by_label)
        return self.revise(connection, by_model, "model") + self.revise(
            connection, by_label, "label"
        )

    def trained_on(self, connection: Connection, verdict: Verdict) -> bool:
        """Whether the model that gave this verdict had the post in its training data."""
        version = verdict.model_version
        if version not in self._models:
            self._models[version] = registry.load(connection, version)
        return bool(self._models[version].trained_on([verdict.conversation_id])[0])

    def _adopt(self, model: Model) -> None:
        self.model, self.learner = model, Learner(model)
        self._models = {model.version: model}
