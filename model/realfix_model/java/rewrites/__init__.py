"""Other spellings of a member that keep its meaning."""
