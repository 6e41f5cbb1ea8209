"""What users run: the sources of a change, its assessment, and the front ends."""
