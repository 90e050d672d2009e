"""What the text says about a result is tested, but never at the cost of a student's experiment."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from lecture_utils.classroom import STRICT_SWITCH


@contextmanager
def claims() -> Iterator[None]:
    """Run the assertions about a result. For a student, a failure is a remark and no error."""
    try:
        yield
    except Exception:
        if os.environ.get(STRICT_SWITCH):
            raise
        print(
            "Your results differ from those in the text, as they should if you changed something."
        )
