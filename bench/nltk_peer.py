"""The equivalent jobs with NLTK's corpus readers: python nltk_peer.py JOB ARGUMENT...

JOB is the name of a function below.
"""

import csv
import math
import sys
import time
from collections import Counter, defaultdict
from itertools import combinations
from pathlib import Path
from xml.etree import ElementTree

from nltk.corpus import semcor, wordnet

ANCHORS_FILE = Path(__file__).parents[1] / "loaders" / "data" / "corelex.tsv"


def find_ancestors(synset):
    """Return the shortest distance to each ancestor, by breadth-first search."""
    distances, frontier, distance = {}, [synset], 0
    while frontier:
        distances.update(dict.fromkeys(frontier, distance))
        parents = {
            parent
            for child in frontier
            for parent in child.hypernyms() + child.instance_hypernyms()
        }
        frontier, distance = [parent for parent in parents if parent not in distances], distance + 1
    return distances


def compute_polysemy_index():
    """Return the type of each noun synset, and the types and π of each noun."""
    rows = [line.split("\t") for line in ANCHORS_FILE.read_text().splitlines() if "%" in line]
    anchors = {wordnet.lemma_from_key(row[1]).synset(): row[0] for row in rows}
    anchor_ancestors = {anchor: set(find_ancestors(anchor)) - {anchor} for anchor in anchors}
    type_by_synset, types = {}, defaultdict(set)
    for synset in wordnet.all_synsets("n"):
        distances = {a: d for a, d in find_ancestors(synset).items() if a in anchors}
        lowest = [a for a in distances if not any(a in anchor_ancestors[b] for b in distances)]
        type_by_synset[synset] = anchors[
            min(lowest, key=lambda a: (distances[a], -len(anchor_ancestors[a]), anchors[a]))
        ]
        for lemma in synset.lemma_names():
            types[lemma.lower()].add(type_by_synset[synset])
    pairs = {lemma: list(combinations(sorted(codes), 2)) for lemma, codes in types.items()}
    frequency = Counter(pair for spectrum in pairs.values() for pair in spectrum)
    min_frequency = sorted(set(frequency.values()), reverse=True)[80]
    pi = {
        lemma: sum(frequency[pair] >= min_frequency for pair in spectrum) / len(spectrum)
        for lemma, spectrum in pairs.items()
        if spectrum
    }
    return type_by_synset, types, pi


def read_sources():
    """Read the noun hierarchy and SemCor's sense tags."""
    closure = sum(len(find_ancestors(synset)) for synset in wordnet.all_synsets("n"))
    chunks = semcor.tagged_chunks(tag="sem")
    print(closure, sum(hasattr(chunk, "label") for chunk in chunks))


def look_up_word():
    print([synset.definition() for synset in wordnet.synsets("bank", "n")])


def time_polysemy_index():
    """Print the seconds that computing π takes, excluding the loading of NLTK's index."""
    wordnet.ensure_loaded()
    start = time.perf_counter()
    compute_polysemy_index()
    print(time.perf_counter() - start)


def score_words(input_file):
    """Append π, and no other measure, to the clean CSV `input_file`."""
    *_, pi = compute_polysemy_index()
    with open(input_file, newline="") as words, open("out.csv", "w", newline="") as output:
        rows = csv.reader(words)
        csv.writer(output).writerows(
            [*row, pi.get(row[0].lower().replace(" ", "_"))] for row in rows
        )


def tag_with_lesk(*data_files):
    """Tag the all-words XML `data_files`, and print the F1 score."""
    from nltk import wsd

    outcomes = []
    for file in map(Path, data_files):
        lines = file.with_name(file.name.replace("data.xml", "gold.key.txt")).read_text()
        keys_by_id = {
            instance_id: keys for instance_id, *keys in map(str.split, lines.splitlines())
        }
        for sentence in ElementTree.parse(file).iter("sentence"):
            words = [token.get("lemma") for token in sentence]
            for token in sentence.iter("instance"):
                pos = {"NOUN": "n", "VERB": "v", "ADJ": "a", "ADV": "r"}[token.get("pos")]
                prediction = wsd.lesk(words, "", synsets=wordnet.synsets(token.get("lemma"), pos))
                gold_keys = keys_by_id[token.get("id")]
                outcomes.append(
                    bool(prediction)
                    and any(lemma.key() in gold_keys for lemma in prediction.lemmas())
                )
    print(f"{100 * sum(outcomes) / len(outcomes):.1f}")


def write_discourse_rows(output_file):
    """Write the mixed models' input rows, for lme4."""
    type_by_synset, types, pi = compute_polysemy_index()
    occurrences, document_lengths = defaultdict(list), {}
    for document_id in semcor.fileids():
        if document_id.startswith("brownv"):
            continue
        document_lengths[document_id] = 0
        for chunk in semcor.tagged_chunks(document_id, tag="sem"):
            document_lengths[document_id] += 1
            sense = chunk.label() if hasattr(chunk, "label") else None
            is_noun = hasattr(sense, "synset") and sense.synset().pos() == "n"
            if is_noun and not hasattr(chunk[0], "label"):
                occurrences[sense.name().lower(), document_id].append(sense.synset())
    occurrences = {key: synsets for key, synsets in occurrences.items() if len(synsets) > 1}
    synsets_by_lemma = defaultdict(set)
    for (lemma, _), synsets in occurrences.items():
        synsets_by_lemma[lemma].update(synsets)
    with open(output_file, "w", newline="") as stream:
        writer = csv.writer(stream)
        writer.writerow(
            ["lemma", "document_id", "one_type", "n_types", "log_length", "pi", "paper"]
        )
        for (lemma, document_id), synsets in occurrences.items():
            one_type = int(len({type_by_synset[synset] for synset in synsets}) == 1)
            predictors = [
                len(types[lemma]),
                math.log(document_lengths[document_id]),
                pi.get(lemma, 0),
            ]
            writer.writerow(
                [lemma, document_id, one_type, *predictors, int(len(synsets_by_lemma[lemma]) > 1)]
            )


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
