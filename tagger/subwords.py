"""BERT's uncased WordPiece tokenizer (Devlin et al. 2019), for text that is already in words.

The library `tokenizers` takes longer to load a vocabulary than the tagger takes for a sentence.
"""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

MAX_WORD_CHARACTERS = 100
CACHE_SIZE = 100_000
PART_PATTERN = re.compile(r"[^\W_]+|\S")


class SubwordTokenizer:
    def __init__(self, vocabulary: Sequence[str]) -> None:
        self._ids = {subword: index for index, subword in enumerate(vocabulary)}
        self.start_id, self.end_id = self._ids["[CLS]"], self._ids["[SEP]"]
        self._unknown_id = self._ids["[UNK]"]
        self.encode_word = lru_cache(CACHE_SIZE)(self._encode_word)

    def _encode_word(self, form: str) -> list[int]:
        """Return the ids of at least one subword."""
        characters = unicodedata.normalize("NFD", form.lower().replace("’", "'"))
        text = "".join(c for c in characters if unicodedata.category(c) not in ("Mn", "Cf", "Cc"))
        ids = [index for part in PART_PATTERN.findall(text) for index in self._split_part(part)]
        return ids or [self._unknown_id]

    def _split_part(self, part: str) -> list[int]:
        """Return the ids of the longest matching prefix, repeatedly, or else the unknown id."""
        ids: list[int] = []
        start, end = 0, len(part)
        while start < end <= MAX_WORD_CHARACTERS:
            subword = f"##{part[start:end]}" if start else part[:end]
            if subword in self._ids:
                ids.append(self._ids[subword])
                start, end = end, len(part)
            else:
                end -= 1
        return ids if start == len(part) else [self._unknown_id]
