"""Keeping a notice from being given twice."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager


class Given(logging.Filter):
    """The notices that some work has given, so that doing it again repeats none of them."""

    def __init__(self) -> None:
        super().__init__()
        self._messages: set[str] = set()

    def filter(self, record: logging.LogRecord) -> bool:
        is_new = record.getMessage() not in self._messages
        self._messages.add(record.getMessage())
        return is_new

    @contextmanager
    def only_new(self) -> Iterator[None]:
        logger = logging.getLogger("stepdbscan")
        logger.addFilter(self)
        try:
            yield
        finally:
            logger.removeFilter(self)
