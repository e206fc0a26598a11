"""Keeping a notice from being given twice."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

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

    @contextmanager
    def only_new(self) -> Iterator[None]:
        logger = logging.getLogger("stepdbscan")
        logger.addFilter(self)
        try:
            yield
        finally:
            logger.removeFilter(self)
