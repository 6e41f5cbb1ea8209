"""One module for each interface that is timed."""
