"""Runs the project's tests, on request, and reports what they establish about a fix."""
