"""Parsing, members and tree diffs."""
