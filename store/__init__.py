"""Postgres: tables and queries."""
