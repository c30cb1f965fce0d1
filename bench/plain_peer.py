"""A plain Python baseline for the build: python plain_peer.py WORDNET SEMCOR OUT.duckdb

It parses the same files into the same wordnet and corpus tables, and inserts them in bulk.
It validates nothing, and computes no evidence for the links between senses.
"""

import gc
import re
import sys
from collections import defaultdict
from pathlib import Path

import duckdb
import pyarrow as pa

gc.disable()
wordnet, semcor, database = map(Path, sys.argv[1:])
EXAMPLE_PATTERN = re.compile(r'"([^"]*)"')
TOKEN_PATTERN = re.compile(r"<(wf|punc|s)\b([^>]*)>([^<]*)")
ATTRIBUTE_PATTERN = re.compile(r'(\w+)="([^"]*)"')
POS_BY_SYNSET_TYPE = dict(zip("12345", "nvara", strict=True))

records, words_by_synset, pointers, parents, instances = [], {}, [], defaultdict(list), set()
for name in ("noun", "verb", "adj", "adv"):
    for line in (wordnet / f"data.{name}").read_text().splitlines():
        if line.startswith(" "):
            continue
        head, _, gloss = line.partition("|")
        fields = head.split()
        synset = f"{fields[0]}-{fields[2].replace('s', 'a')}"
        pointer_start = 5 + 2 * int(fields[3], 16)
        words_by_synset[synset] = [
            word.partition("(")[0] for word in fields[4 : pointer_start - 1 : 2]
        ]
        pointer_count = int(fields[pointer_start - 1])
        for index in range(pointer_start, pointer_start + 4 * pointer_count, 4):
            symbol, target = fields[index], f"{fields[index + 1]}-{fields[index + 2]}"
            pointers.append((synset, symbol, target, fields[index + 3]))
            if symbol[0] == "@":
                parents[synset].append(target)
                if symbol == "@i":
                    instances.add(synset)
        records.append(
            (
                synset,
                fields[1],
                EXAMPLE_PATTERN.sub("", gloss).strip("; "),
                EXAMPLE_PATTERN.findall(gloss),
            )
        )


def get_lemma(synset, number):
    return None if number == "00" else words_by_synset[synset][int(number, 16) - 1].lower()


relations = [
    (source, symbol, target, get_lemma(source, numbers[:2]), get_lemma(target, numbers[2:]))
    for source, symbol, target, numbers in pointers
]

senses, synset_by_key, sense_numbers = [], {}, {}
for line in (wordnet / "index.sense").read_text().splitlines():
    key, offset, number, count = line.split()
    lemma, _, lex_sense = key.partition("%")
    synset = synset_by_key[key] = f"{offset}-{POS_BY_SYNSET_TYPE[lex_sense[0]]}"
    sense_numbers[lemma, synset] = int(number)
    word = max(word for word in words_by_synset[synset] if word.lower() == lemma)
    is_name = synset in instances or word[0].isupper()
    senses.append((key, lemma, word, synset[-1], synset, int(number), int(count), is_name))

synsets = []
for synset, *other_fields in records:
    first_lemma = words_by_synset[synset][0].lower()
    synsets.append(
        (
            synset,
            f"{first_lemma}.{synset[-1]}.{sense_numbers[first_lemma, synset]:02d}",
            synset[-1],
            *other_fields,
        )
    )

ancestor_cache = {}


def find_ancestors(synset):
    """Return the shortest distance to each ancestor, including `synset` itself."""
    if synset not in ancestor_cache:
        distances = {synset: 0}
        for parent in parents.get(synset, ()):
            for ancestor, distance in find_ancestors(parent).items():
                if distance + 1 < distances.get(ancestor, 1000):
                    distances[ancestor] = distance + 1
        ancestor_cache[synset] = distances
    return ancestor_cache[synset]


closure = [
    (synset, ancestor, distance)
    for synset in words_by_synset
    for ancestor, distance in find_ancestors(synset).items()
]

tokens, tags = [], []
for file in sorted(semcor.glob("*/tagfiles/*.xml")):
    document, position, sentence = file.stem, 0, 0
    for kind, markup, form in TOKEN_PATTERN.findall(file.read_text()):
        if kind == "s":
            sentence += 1
            continue
        position += 1
        attributes = dict(ATTRIBUTE_PATTERN.findall(markup))
        lemma, lex_senses = attributes.get("lemma"), attributes.get("lexsn")
        annotations = (
            kind == "wf",
            attributes.get("pos"),
            lemma,
            lex_senses and POS_BY_SYNSET_TYPE[lex_senses[0]],
            "pn" in attributes,
        )
        tokens.append((document, position, sentence, form, *annotations))
        for number, lex_sense in enumerate(lex_senses.split(";") if lex_senses else (), 1):
            key = f"{lemma}%{lex_sense}"
            tags.append((document, position, number, key, synset_by_key.get(key)))

database.unlink(missing_ok=True)
with duckdb.connect(database) as connection:
    for name, rows in {
        "synsets": synsets,
        "senses": senses,
        "relations": relations,
        "hypernym_closure": closure,
        "tokens": tokens,
        "token_senses": tags,
    }.items():
        columns = {f"c{number}": column for number, column in enumerate(zip(*rows, strict=True))}
        connection.from_arrow(pa.table(columns)).create(name)
