"""A `Report`, written out for people and for programs."""
