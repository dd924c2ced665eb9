"""Structured logs on standard error: a JSON object a line, or plain lines on a terminal.

No card, token or player's id is ever passed to a logger, and tracebacks carry no local variables.
"""

import logging
import sys
from contextlib import suppress
from typing import TextIO, cast

import structlog
from structlog.typing import EventDict

from handforhand.runtime.monitoring import metrics


class _Lossy:
    """On a full disk a line is lost, and the work that logged it goes on."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def write(self, text: str) -> None:
        with suppress(OSError):
            self._stream.write(text)

    def flush(self) -> None:
        with suppress(OSError):
            self._stream.flush()


def configure(service: str, level: str) -> None:
    """Libraries that use the standard `logging` come out in the same form."""
    shared: list[structlog.typing.Processor] = [
        structlog.contextvars.merge_contextvars,
        lambda _, __, event: {"service": service, **event},
        structlog.processors.add_log_level,
        _count_errors,
        structlog.processors.TimeStamper(fmt="iso"),
        structlog.processors.format_exc_info,
    ]
    renderer: structlog.typing.Processor = structlog.processors.JSONRenderer(ensure_ascii=False)
    if sys.stderr.isatty():
        renderer = structlog.dev.ConsoleRenderer(exception_formatter=structlog.dev.plain_traceback)
    threshold = logging.getLevelNamesMapping()[level.upper()]
    structlog.configure(
        processors=[*shared, renderer],
        wrapper_class=structlog.make_filtering_bound_logger(threshold),
        logger_factory=structlog.WriteLoggerFactory(cast(TextIO, _Lossy(sys.stderr))),
        cache_logger_on_first_use=True,
    )
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(
        structlog.stdlib.ProcessorFormatter(processor=renderer, foreign_pre_chain=shared)
    )
    logging.captureWarnings(True)
    logging.basicConfig(level=max(threshold, logging.WARNING), handlers=[handler], force=True)


def _count_errors(_logger: object, _method: str, event: EventDict) -> EventDict:
    if event["level"] in ("error", "critical"):
        metrics.ERRORS_LOGGED.inc()
    return event
