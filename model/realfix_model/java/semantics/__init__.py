"""What one member alone tells of its names, its types and its order of evaluation."""
