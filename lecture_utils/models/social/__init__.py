"""The models of chapter 7 that networkx does not have."""

MAX_LINKS = 10_000_000  # about 1 GB
