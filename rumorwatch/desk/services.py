"""What the pages share."""

from typing import cast

from flask import current_app
from werkzeug.local import LocalProxy

from rumorwatch.desk.explainer import Explainer
from rumorwatch.desk.labeller import Labeller
from rumorwatch.desk.likeness import Precedents
from store.database import Database
from streams.replay import Inlet


class Services:
    def __init__(self, database: Database, inlet: Inlet, threshold: float | None = None) -> None:
        self.database = database
        self.threshold = threshold  # the workers', where they override the model's
        self.labeller = Labeller(database, inlet)
        self.explainer = Explainer(database)
        self.explainer.warm_up()
        self.precedents = Precedents()


services = cast(Services, LocalProxy(lambda: current_app.extensions["services"]))
