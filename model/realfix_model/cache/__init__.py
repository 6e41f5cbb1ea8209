"""The CACHE model: its input, its network and its runtimes."""
