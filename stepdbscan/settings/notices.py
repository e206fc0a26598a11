"""Filtering notices, chiefly so that none is given twice."""

import logging
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager

from stepdbscan.settings.advice import Advice


class GivenNotices(logging.Filter):
    """The notices that some work has given, so that doing it again repeats none of them."""

    def __init__(self) -> None:
        super().__init__()
        self._messages: set[str] = set()
        self._subject: str | None = None

    def filter(self, record: logging.LogRecord) -> bool:
        is_new = record.getMessage() not in self._messages
        self._messages.add(record.getMessage())
        if self._subject and isinstance(said := record.msg, Advice):
            forms = said, said.with_flags, said.with_keys
            record.msg = Advice.worded(*(f"{self._subject}: {form}" for form in forms))
        return is_new

    @contextmanager
    def about(self, subject: str) -> Iterator[None]:
        """Each new notice within starts by naming `subject`, such as one of several runs."""
        self._subject = subject
        try:
            yield
        finally:
            self._subject = None

    def only_new(self) -> AbstractContextManager[None]:
        return filtered(self.filter)


@contextmanager
def filtered(passes: Callable[[logging.LogRecord], bool]) -> Iterator[None]:
    """Each notice within goes through `passes`, which may reword it or hold it back."""
    logger = logging.getLogger("stepdbscan")
    logger.addFilter(passes)
    try:
        yield
    finally:
        logger.removeFilter(passes)
