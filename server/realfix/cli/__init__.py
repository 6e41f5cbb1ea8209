"""The terminal front end. A command imports what it needs only when it runs."""
