"""Alembic migrations for the tables in `store`."""
