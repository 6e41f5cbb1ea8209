"""Builds a model folder from labelled patches. Needs the torch extra."""
