"""Log messages and progress bars, which go to standard error."""

import logging
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from operator import length_hint

from polysemy.errors import Message, render_message

LOGGER = logging.getLogger("polysemy")
PROGRESS_LOG_INTERVAL_SECONDS = 60


class _CommandLineHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        text = render_message(getattr(record, "template", record.getMessage()), as_flags=True)
        # The command continues if the reader closes the pipe, as with `2>&1 | head`.
        with suppress(BrokenPipeError):
            print(text, file=sys.stderr, flush=True)


def log_info(message: Message) -> None:
    """Log progress or a count. Commands print it, and Python callers may enable it."""
    LOGGER.info(render_message(message), extra={"template": message})


def log_warning(message: Message) -> None:
    """Log that input was skipped or repaired. Python's logging prints this by default."""
    LOGGER.warning(render_message(message), extra={"template": message})


def configure_logging() -> None:
    """Print all log messages to standard error, with parameters rendered as flags."""
    LOGGER.handlers, LOGGER.propagate = [_CommandLineHandler()], False
    LOGGER.setLevel(logging.INFO)


def is_info_enabled() -> bool:
    return LOGGER.isEnabledFor(logging.INFO)


def should_show_progress_bars() -> bool:
    return is_info_enabled() and sys.stderr.isatty()


def track_progress[Item](
    items: Iterable[Item], description: str, total: int | None = None
) -> Iterator[Item]:
    """Yield `items`, with a progress bar in a terminal, and otherwise a log line each minute."""
    total = length_hint(items) if total is None else total
    if should_show_progress_bars():
        from rich.console import Console
        from rich.progress import track

        yield from track(items, description, total=total, console=Console(stderr=True))
        return
    log_info(f"{description}…")
    last_log_time = time.monotonic()
    for done_count, item in enumerate(items):
        if time.monotonic() > last_log_time + PROGRESS_LOG_INTERVAL_SECONDS:
            log_info(f"{description}: {min(done_count / total, 0.99):.0%}")
            last_log_time = time.monotonic()
        yield item
