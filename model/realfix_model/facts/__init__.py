"""Named, countable facts about one member's edit. Training keeps the names that enough bugs share."""
