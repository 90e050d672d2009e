"""Which rule made the links: measurements, and models compared by likelihood."""
