"""Generates the name tables in mappings/. See docs/tables.md."""
