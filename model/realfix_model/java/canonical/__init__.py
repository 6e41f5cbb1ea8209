"""One tree for the many spellings of a member."""
