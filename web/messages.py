"""Capture the library's log messages, and reword messages in the terms of the site's forms."""

import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from string.templatelib import Interpolation, Template

from polysemy.errors import Message, Parameter, flatten_message

# The label of each form field that has the name of a parameter of the public functions.
FIELD_LABELS = {
    "accept_poor": "Accept a poor match",
    "column": "Column to read",
    "decimal": "Decimal mark",
    "encoding": "Encoding",
    "group": "Design",
    "header": "Header row",
    "items": "Words that you already have",
    "join": "Other norms",
    "keep": "Keep",
    "lemmatize": "Look up inflected forms under their base form",
    "lists": "Lists",
    "n": "Words per group",
    "no_names": "Leave proper names out of π",
    "on": "Match on",
    "pos": "Part of speech",
    "reject": "Rejected words",
    "row_names": "Row names",
    "seed": "Random seed",
    "separator": "Separator",
    "sheet": "Worksheet",
    "where": "Limits",
}
# "Pass" before a parameter is a programmer's word.
PASS_PATTERN = re.compile(r"\b(?:[Pp]ass|[Aa]dd)(?=( a smaller| another)? $)")

_current_log: ContextVar[list[LogEntry] | None] = ContextVar("current_log", default=None)


@dataclass(frozen=True)
class LogEntry:
    message: Message
    is_warning: bool


@contextmanager
def capture_log(entries: list[LogEntry]) -> Iterator[None]:
    """Append the current thread's log messages to `entries`, instead of printing them."""
    with _current_log.set(entries):
        yield


def capture_record(record: logging.LogRecord) -> bool:
    """Filter a logger: return False for a record that `capture_log` takes."""
    if (entries := _current_log.get()) is not None:
        message = detach_message(getattr(record, "template", record.getMessage()))
        entries.append(LogEntry(message, record.levelno >= logging.WARNING))
    return entries is None


def detach_message(message: Message) -> Message:
    """Return an equal message that refers to no object but its parameters."""
    parts = flatten_message(message)
    return Template(*(part if isinstance(part, str) else Interpolation(part) for part in parts))


def reword_message(message: Message) -> str:
    """Return `message` with the label of a field in place of each parameter that has one."""
    text = ""
    for part in flatten_message(message):
        if isinstance(part, str):
            text += part
        elif part.name in FIELD_LABELS:
            text = PASS_PATTERN.sub(lambda verb: "Use" if verb[0].istitle() else "use", text)
            text += _format_field(part)
        else:
            text += f"`{part.format_flag()}`"
    return text


def _format_field(parameter: Parameter) -> str:
    label = f"“{FIELD_LABELS[parameter.name]}”"
    if parameter.name == "group" and str(parameter.value).count(":") >= 2:
        _, low, high = str(parameter.value).rsplit(":", 2)
        return "“Thresholds”" if low == "LOW" else f"{low} and {high}"
    if isinstance(parameter.value, bool) and parameter.name in ("header", "row_names"):
        return f"{label}: {'yes' if parameter.value else 'no'}"
    return label if isinstance(parameter.value, bool | None) else f"{label}: {parameter.value}"
