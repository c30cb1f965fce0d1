"""How an English word is ambiguous, and whether that is polysemy or homonymy."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from polysemy.database.connection import connect
    from polysemy.errors import PolysemyError
    from polysemy.lexicon.override import override
    from polysemy.lexicon.patterns import patterns
    from polysemy.lexicon.score import score
    from polysemy.lexicon.word import word
    from polysemy.pipeline.api import build
    from polysemy.stimuli.match import match
    from polysemy.stimuli.ratings import ratings
    from polysemy.tagger.api import Tagger
    from polysemy.tagger.comparison.compare import compare
    from polysemy.tagger.relatedness.relate import relate
    from polysemy.tagger.tag import tag

__all__ = [
    "PolysemyError",
    "Tagger",
    "build",
    "compare",
    "connect",
    "match",
    "override",
    "patterns",
    "ratings",
    "relate",
    "score",
    "tag",
    "word",
]
_MODULE_BY_FUNCTION = {
    "PolysemyError": "errors",
    "Tagger": "tagger.api",
    "build": "pipeline.api",
    "compare": "tagger.comparison.compare",
    "connect": "database.connection",
    "match": "stimuli.match",
    "override": "lexicon.override",
    "patterns": "lexicon.patterns",
    "ratings": "stimuli.ratings",
    "relate": "tagger.relatedness.relate",
    "score": "lexicon.score",
    "tag": "tagger.tag",
    "word": "lexicon.word",
}


def __getattr__(name: str) -> object:
    """Import a function on first use, so that it does not pay for the others' imports."""
    if name not in _MODULE_BY_FUNCTION:
        raise AttributeError(f"module 'polysemy' has no attribute '{name}'")
    return getattr(import_module(f"polysemy.{_MODULE_BY_FUNCTION[name]}"), name)


def __dir__() -> list[str]:
    return __all__
