"""The style of all figures, and their export to files."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import matplotlib
from matplotlib.figure import Figure

from polysemy.database.atomic import write_atomically
from polysemy.errors import PolysemyError

BLUE, ORANGE, GREY = "#0072b2", "#c85200", "#666666"
COLOURS = (ORANGE, BLUE, "#007a5a", "#a0458a", "#8a6d00", GREY)
# The timestamp metadata of each supported format. It is omitted, so that files are reproducible.
TIMESTAMP_KEYS = {"svg": "Date", "pdf": "CreationDate", "png": "Creation Time"}


@contextmanager
def apply_figure_style() -> Iterator[None]:
    """Apply the shared rcParams, which also make output deterministic and disable mathtext."""
    with matplotlib.rc_context(
        {
            "font.size": 9,
            "axes.spines.top": False,
            "axes.spines.right": False,
            "legend.frameon": False,
            "svg.hashsalt": "polysemy",
            "pdf.fonttype": 42,
            "text.parse_math": False,
        }
    ):
        yield


def render_figure(figure: Figure, file_format: str) -> bytes:
    """Return `figure` as a file in `file_format`: svg, pdf or png."""
    buffer = io.BytesIO()
    with apply_figure_style():
        figure.savefig(
            buffer, format=file_format, dpi=200, metadata={TIMESTAMP_KEYS[file_format]: None}
        )
    # A second layout pass would shift the elements slightly.
    figure.set_layout_engine("none")
    return buffer.getvalue()


def save_figure(figure: Figure, path: Path) -> None:
    """Write `figure` to `path` atomically, in the format of its extension."""
    if (file_format := path.suffix[1:].lower()) not in TIMESTAMP_KEYS:
        raise PolysemyError(f"A figure needs a name that ends in .svg, .pdf or .png, not {path}.")
    with write_atomically(path) as temporary_path:
        temporary_path.write_bytes(render_figure(figure, file_format))
