"""The generator: a compact T5 that suggests fixes, mutants and assertions."""
