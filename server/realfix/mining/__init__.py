"""Finds what the generator learns from in a repository."""
