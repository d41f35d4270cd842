import subprocess

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from posts.errors import RumorwatchError
from store import schema, tables
from store.database import Database
from tests.fiction import post
from tests.harness import run


def differences(database):
    with database.transaction() as connection:
        connection.dialect.default_schema_name = database.schema
        return compare_metadata(MigrationContext.configure(connection), tables.metadata)


def test_the_migrations_build_the_tables_that_the_code_uses(site):
    assert differences(site.database) == []


def test_migrating_again_keeps_everything(site):
    site.send(post("s"))
    before = site.rows()
    schema.upgrade(site.database)
    assert site.rows() == before != {}


def test_the_printed_sql_builds_the_same_tables(postgres):
    script = run("migrate", "--sql", "--schema", "by_hand")
    psql = [postgres.programs / "psql", "-v", "ON_ERROR_STOP=1", postgres.url]
    subprocess.run(psql, input=script, text=True, check=True, capture_output=True)
    database = Database(postgres.url, "by_hand")
    schema.check(database)
    assert differences(database) == []
    database.close()


def test_tables_from_a_newer_release_are_left_alone(site):
    site.sql("UPDATE alembic_version SET version_num = '9999'")
    for action in (schema.check, schema.upgrade):
        with pytest.raises(RumorwatchError, match="newer release"):
            action(site.database)
