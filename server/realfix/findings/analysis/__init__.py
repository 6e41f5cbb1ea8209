"""What code means, as far as its syntax tells. Shared by the rules, and free of verdicts."""
