"""Creating and upgrading the tables."""

from io import StringIO

from alembic import command
from alembic.config import Config
from alembic.script import ScriptDirectory
from sqlalchemy import Connection, text

from posts.errors import RumorwatchError
from store.database import Database, check_name


def upgrade(database: Database) -> None:
    with database.transaction("exclusive", patience="1h") as connection:
        # Asked first, since a role that was given its schema may have no right to create one.
        if connection.scalar(text("SELECT current_schema()")) is None:
            connection.execute(text(f'CREATE SCHEMA "{database.schema}"'))
        if connection.scalar(text("SELECT to_regclass('alembic_version')")):
            _known_version(connection)
        command.upgrade(_config(connection=connection), "head")


def upgrade_sql(schema: str) -> str:
    """The same as a script, for a database administrator to run."""
    config = _config()
    config.output_buffer = script = StringIO()
    command.upgrade(config, "head", sql=True)
    check_name(schema)
    preamble = f'CREATE SCHEMA IF NOT EXISTS "{schema}";\nSET search_path TO "{schema}";\n\n'
    return preamble + script.getvalue()


def check(database: Database) -> None:
    with database.transaction() as connection:
        if _known_version(connection) != ScriptDirectory.from_config(_config()).get_current_head():
            raise RumorwatchError("the tables are from an older release: run `rumorwatch migrate`")


def _known_version(connection: Connection) -> str | None:
    version: str | None = connection.scalar(text("SELECT version_num FROM alembic_version"))
    known = {script.revision for script in ScriptDirectory.from_config(_config()).walk_revisions()}
    if version and version not in known:
        raise RumorwatchError("the tables are from a newer release: upgrade rumorwatch")
    return version


def _config(**attributes: object) -> Config:
    config = Config(attributes=attributes)
    config.set_main_option("script_location", "migrations:.")
    return config
