"""Other spellings of a member that keep its meaning, and the canonical form that they share."""
