"""The models of chapter 7 that networkx does not have."""

MAX_LINKS = 10_000_000  # about 1 GB


def require_size(links: float) -> None:
    """Refuse a network that would be too large."""
    if links > MAX_LINKS:
        raise ValueError(f"that makes about {links:,.0f} links; the limit is {MAX_LINKS:,}")
