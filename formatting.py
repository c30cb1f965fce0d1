"""Format counts, lists and paragraphs for messages and terminal output."""

import shutil
import textwrap
from collections.abc import Iterable


def format_count(number: int, noun: str, plural: str | None = None) -> str:
    """Return `1 noun` or `1,200 nouns`. `plural` is needed if it is not `noun` + s."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def format_list(items: Iterable[object], limit: int = 8) -> str:
    """Return the first `limit` of `items`, separated by commas, and the count of the rest."""
    names = [str(item) for item in items]
    suffix = f" and {len(names) - limit:,} more" if len(names) > limit else ""
    return ", ".join(names[:limit]) + suffix


def join_with_and(parts: list[str]) -> str:
    """Return `a, b and c`. `parts` must not be empty."""
    return " and ".join(filter(None, [", ".join(parts[:-1]), parts[-1]]))


def get_text_width() -> int:
    """Return the width of the terminal, clamped to a readable line length."""
    return max(40, min(shutil.get_terminal_size((100, 24)).columns, 110))


def wrap_text(text: str, initial_indent: str = "", subsequent_indent: str | None = None) -> str:
    """Wrap `text` to the terminal. `subsequent_indent` defaults to spaces of equal width."""
    if subsequent_indent is None:
        subsequent_indent = " " * len(initial_indent)
    return textwrap.fill(
        text,
        max(get_text_width(), len(initial_indent) + 20),
        initial_indent=initial_indent,
        subsequent_indent=subsequent_indent,
    )
