"""Models that grow a network, each beside the closed forms that solve it."""
