"""Measures models. Each experiment yields Markdown. Needs the torch extra."""
