"""Who collects the future hits first, and whether that is more than luck."""
