"""The error type for what a user can fix, and messages that refer to parameters."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from string.templatelib import Template, convert

import duckdb

CORRUPTION_PATTERN = re.compile(
    "Corrupt database file|Data Corruption|Could not read enough bytes", re.I
)
RESTORE_ADVICE = "Restore it from a backup, or move it away and run `polysemy build`."

type Message = str | Template


@dataclass(frozen=True)
class Parameter:
    """A parameter that a message refers to: `column=` in Python, `--column` on the command line.

    `flag` is needed only where the command's option has another name, such as `--for` for `items`.
    """

    name: str
    value: object = None
    flag: str | None = None

    def __str__(self) -> str:
        if self.value is None:
            return f"{self.name}="
        is_literal = isinstance(self.value, int | float)
        return f"{self.name}={self.value if is_literal else str(self.value)!r}"

    def format_flag(self) -> str:
        """Return the command-line spelling: `--sheet 2`, `--header` or `--no-header`."""
        flag = self.flag or f"--{self.name.replace('_', '-')}"
        if self.value is False:
            return flag.replace("--", "--no-", 1)
        return flag if self.value is None or self.value is True else f"{flag} {self.value}"


class PolysemyError(Exception):
    """An error that the user can fix. The message names the cause and the remedy.

    A message that refers to a parameter is a t-string: `t"Pass {Parameter('column')}."`.
    """

    def __init__(self, message: Message) -> None:
        super().__init__(render_message(message))
        self.message = message

    @property
    def parameters(self) -> list[str]:
        """The names of the parameters that the message refers to."""
        parts = flatten_message(self.message)
        return list(dict.fromkeys(part.name for part in parts if isinstance(part, Parameter)))


def render_message(message: object, *, as_flags: bool = False) -> str:
    """Return `message` as text, with its parameters as keywords or, with `as_flags`, as flags."""
    return "".join(
        part.format_flag() if as_flags and isinstance(part, Parameter) else str(part)
        for part in flatten_message(message)
    )


def flatten_message(message: object, format_spec: str = "") -> Iterator[str | Parameter]:
    """Yield text and parameters. A t-string may interpolate other t-strings and errors."""
    match message:
        case Parameter():
            yield message
        case PolysemyError():
            yield from flatten_message(message.message)
        case Template():
            for part in message:
                if isinstance(part, str):
                    yield part
                else:
                    value = convert(part.value, part.conversion)
                    yield from flatten_message(value, part.format_spec)
        case _:
            yield format(message, format_spec)


@contextmanager
def translate_sql_errors(source: object = "") -> Iterator[None]:
    """Re-raise a SQL check's call to `error()` as a PolysemyError that names `source`."""
    try:
        yield
    except duckdb.InvalidInputException as error:
        cause = str(error).removeprefix("Invalid Input Error: ").splitlines()[0]
        names_source = cause.startswith(str(source))
        raise PolysemyError(cause if names_source else f"{source}: {cause}") from error


@contextmanager
def translate_system_errors() -> Iterator[None]:
    """Re-raise DuckDB's and the operating system's errors as PolysemyError."""
    try:
        yield
    except (duckdb.Error, OSError) as error:
        raise PolysemyError(describe_error(error)) from error


def describe_error(error: Exception) -> Message:
    """Return the message for `error`, with a remedy where the system's message has none."""
    text = str(error).strip()
    if isinstance(error, OSError):
        reason = error.strerror or text
        return f"{error.filename}: {reason}." if error.filename else f"{reason}."
    if isinstance(error, PolysemyError):
        return error.message
    if isinstance(error, MemoryError) or text.startswith("Out of Memory"):
        return "Out of memory. Close other programs, or give a smaller input."
    if "read-only mode" in text:
        return f"{text}\nTo change the database, use `polysemy sql --write`."
    # A query error quotes the query, which may contain any of the pattern's words.
    is_query_error = isinstance(error, duckdb.ProgrammingError | duckdb.DataError)
    if not is_query_error and CORRUPTION_PATTERN.search(text):
        return f"The database is damaged ({text.splitlines()[0]}). {RESTORE_ADVICE}"
    return text
