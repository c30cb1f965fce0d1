"""Merge ten copies of WordNet and SemCor: python enlarge.py WORDNET SEMCOR OUTPUT_DIRECTORY

Each copy has distinct synsets, lemmas and documents. All copies share the anchors of the first.
"""

import re
import sys
from pathlib import Path

from polysemy.loaders import anchors

COPY_COUNT = 10
wordnet, semcor, output_directory = map(Path, sys.argv[1:])
(output_directory / "wordnet").mkdir(parents=True)
POS_BY_FILE_SUFFIX = {"noun": "n", "verb": "v", "adj": "a", "adv": "r"}
records = {
    name: [line for line in (wordnet / f"data.{name}").read_text().splitlines() if line[0] != " "]
    for name in POS_BY_FILE_SUFFIX
}
record_indexes = {
    (line[:8], pos): index
    for name, pos in POS_BY_FILE_SUFFIX.items()
    for index, line in enumerate(records[name])
}
sense_index = [line.split() for line in (wordnet / "index.sense").read_text().splitlines()]
anchor_keys = {anchor.anchor for anchor in anchors.load_anchor_set("corelex").anchors}
anchor_offsets = {offset for key, offset, *_ in sense_index if key in anchor_keys}


def remap_offset(offset, pos, copy):
    """Return the synset offset in copy number `copy`."""
    return f"{copy * 1_000_000 + record_indexes[offset, pos.replace('s', 'a')]:08d}"


def add_copy_suffix(word, copy):
    """Make `word` unique to `copy`. An adjective marker such as (p) stays at the end."""
    stem, bracket, marker = word.partition("(")
    return f"{stem}_q{chr(96 + copy)}{bracket}{marker}" if copy else word


def copy_record(line, copy):
    head, _, gloss = line.partition("|")
    fields = head.split()
    fields[0] = remap_offset(fields[0], fields[2], copy)
    pointer_start = 5 + 2 * int(fields[3], 16)
    fields[4 : pointer_start - 1 : 2] = [
        add_copy_suffix(word, copy) for word in fields[4 : pointer_start - 1 : 2]
    ]
    for field_index in range(pointer_start, pointer_start + 4 * int(fields[pointer_start - 1]), 4):
        symbol, offset, pos = fields[field_index : field_index + 3]
        is_edge_to_anchor = symbol[0] == "@" and pos == "n" and offset in anchor_offsets
        fields[field_index + 1] = remap_offset(offset, pos, 0 if is_edge_to_anchor else copy)
    return f"{' '.join(fields)} |{gloss}\n"


for name, lines in records.items():
    with (output_directory / "wordnet" / f"data.{name}").open("w") as stream:
        stream.writelines(copy_record(line, copy) for copy in range(COPY_COUNT) for line in lines)
with (output_directory / "wordnet" / "index.sense").open("w") as stream:
    for copy in range(COPY_COUNT):
        for key, offset, sense_number, tag_count in sense_index:
            lemma, lex_sense = key.split("%")
            new_offset = remap_offset(offset, "nvara"[int(lex_sense[0]) - 1], copy)
            new_key = f"{add_copy_suffix(lemma, copy)}%{lex_sense}"
            stream.write(f"{new_key} {new_offset} {sense_number} {tag_count}\n")
for file in semcor.glob("*/tagfiles/*.xml"):
    target_directory = output_directory / "semcor" / file.relative_to(semcor).parent
    target_directory.mkdir(parents=True, exist_ok=True)
    for copy in range(COPY_COUNT):
        text = re.sub(r'( lemma="[^"]*)', r"\1" + add_copy_suffix("", copy), file.read_text())
        (target_directory / f"{file.stem}-{copy}.xml").write_text(text)
