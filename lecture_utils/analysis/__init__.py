"""Methods that measure a network."""
