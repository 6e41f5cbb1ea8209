"""The index, the working tree or commits -> one `Change`."""
