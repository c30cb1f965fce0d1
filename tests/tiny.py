"""Invented wordnets and corpora, written in the formats of the real ones."""

from collections import Counter
from dataclasses import dataclass, field

FILE_SUFFIX_BY_POS = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}


@dataclass
class Synset:
    words: str  # separated by spaces
    parents: str = ""  # labels of other synsets
    gloss: str = "something invented"
    pos: str = "n"
    instance: bool = False
    lexfile: int = 3
    tags: dict = field(default_factory=dict)


# Types: ent, anm, fod, hum, art, and prd (produce), which is a hyponym of fod.
SYNSETS = {
    "entity": Synset("entity"),
    "animal": Synset("animal", "entity", lexfile=5),
    "food": Synset("food", "entity", lexfile=13),
    "person": Synset("person", "entity", lexfile=18),
    "artifact": Synset("artifact", "entity", lexfile=6),
    "produce": Synset("produce", "food", lexfile=13),
    "root": Synset("root", "produce", lexfile=13),
    "tool": Synset("tool", "artifact", lexfile=6),
    "lamb.animal": Synset("lamb", "animal", 'a young sheep; "the lamb bleated"', tags={"lamb": 3}),
    "lamb.food": Synset("lamb", "food", "the meat of a lamb", tags={"lamb": 1}),
    "lamb.person": Synset("lamb", "person", "a meek person"),
    "hen.animal": Synset("hen", "animal", tags={"hen": 2}),
    "hen.food": Synset("hen", "food"),
    "cod.animal": Synset("cod sea_trout", "animal"),
    "cod.food": Synset("cod sea_trout", "food"),
    "crane.animal": Synset("crane", "animal", "a wading bird"),
    "crane.tool": Synset("crane", "tool", "a machine that lifts"),
    "mole.animal": Synset("mole", "animal"),
    "mole.name": Synset("Mole", "person", instance=True),
    "fame.1": Synset("fame", "entity"),
    "fame.2": Synset("fame Renown renown", "entity"),
    # A diamond: food is nearer, but it dominates produce.
    "yam": Synset("yam", "food root"),
    # Ties in distance: produce has more ancestors; otherwise the first type code wins.
    "gourd": Synset("gourd", "artifact produce"),
    "robot": Synset("robot", "person artifact"),
    # Neither anchor dominates the other, so the nearer wins.
    "drone": Synset("drone", "tool person"),
    "null": Synset("null nan true no 'hood mornin' café", "artifact"),
    "crane.verb": Synset("crane stretch", pos="v", lexfile=29, tags={"crane": 4}),
    "tall": Synset("tall(p)", pos="a", lexfile=0),
}
ANCHORS = {
    "ent": "entity",
    "anm": "animal",
    "fod": "food",
    "hum": "person",
    "art": "artifact",
    "prd": "produce",
}
# A token is `label`, for the first word of that synset, or plain markup.
TEXTS = {
    "brown1/t1": ["lamb.animal", "lamb.food", "hen.animal", "hen.animal", "fame.1", "fame.2"],
    "brown1/t2": [
        "lamb.animal",
        "lamb.animal",
        "<punc>,</punc>",
        '<wf cmd="ignore" pos="CC">R&amp;D</wf>',
        '<wf cmd="done" pos="NNP" lemma="person" wnsn="1" lexsn="1:18:00::" pn="person">Al</wf>',
        '<wf cmd="done" pos="NNP" lemma="person" wnsn="1" lexsn="1:18:00::" pn="person">Bo</wf>',
        '<wf cmd="done" pos="NN" lemma="lamb" wnsn="1" lexsn="1:99:00::">lambs</wf>',
        '<wf cmd="done" pos="NN" lemma="cod" wnsn="1;2" lexsn="1:03:00::;1:03:01::">cod</wf>',
        "cod.animal",
    ],
    "brownv/t3": ["crane.verb", "lamb.animal", "lamb.food"],
}


def get_synset_id(label, synsets=SYNSETS, start=1):
    """Return the id of the synset `label`, if offsets are numbered from `start`."""
    return f"{list(synsets).index(label) + start:08d}-{synsets[label].pos}"


def number_senses(synsets):
    """Return (label, lemma) -> (sense key, sense number)."""
    sense_by_member, sense_counts = {}, Counter()
    for label, synset in synsets.items():
        for lemma in dict.fromkeys(synset.words.lower().replace("(p)", "").split()):
            number = sense_counts[lemma, synset.pos]
            sense_counts[lemma, synset.pos] += 1
            key = f"{lemma}%{'nvar'.index(synset.pos) + 1}:{synset.lexfile:02d}:{number:02d}::"
            sense_by_member[label, lemma] = (key, number + 1)
    return sense_by_member


def get_sense_key(label, synsets=SYNSETS):
    """Return the sense key of the first word of the synset `label`."""
    return number_senses(synsets)[label, synsets[label].words.lower().split()[0]][0]


def write_wordnet(directory, synsets=SYNSETS, start=1, version="3.0"):
    directory.mkdir(parents=True, exist_ok=True)
    ids = {label: f"{number:08d}" for number, label in enumerate(synsets, start)}
    for pos, name in FILE_SUFFIX_BY_POS.items():
        lines = [f"  1 WordNet {version} Copyright notice of an invented stand-in.  "]
        for label, synset in synsets.items():
            if synset.pos != pos:
                continue
            words = synset.words.split()
            symbol = "@i" if synset.instance else "@"
            pointers = [
                f"{symbol} {ids.get(parent, parent)} {pos} 0000"
                for parent in synset.parents.split()
            ]
            head = [ids[label], f"{synset.lexfile:02d}", pos, f"{len(words):02x}"]
            fields = [*head, *(f"{word} 0" for word in words), f"{len(pointers):03d}", *pointers]
            lines.append(f"{' '.join(fields)} | {synset.gloss}  ")
        (directory / f"data.{name}").write_text("\n".join(lines) + "\n")
    index = [
        f"{sense_key} {ids[label]} {number} {synsets[label].tags.get(lemma, 0)}\n"
        for (label, lemma), (sense_key, number) in number_senses(synsets).items()
    ]
    (directory / "index.sense").write_text("".join(sorted(index)))
    (directory / "noun.exc").write_text("lambkine lamb\n")
    return directory


def write_anchors(path, anchors=ANCHORS, synsets=SYNSETS):
    lines = [
        f"{code}\t{get_sense_key(label, synsets)}\t{label}\n" for code, label in anchors.items()
    ]
    path.write_text("basic_type\tsense_key\tname\n" + "".join(lines))
    return path


def write_semcor(directory, texts=TEXTS):
    for name, tokens in texts.items():
        collection, document = name.split("/")
        lines = ['<contextfile concordance="brown">', f'<context filename="{document}">']
        for sentence, start in enumerate(range(0, len(tokens), 4), 1):
            lines += [
                f'<s snum="{sentence}">',
                *map(_format_token, tokens[start : start + 4]),
                "</s>",
            ]
        file = directory / collection / "tagfiles" / f"{document}.xml"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text("\n".join([*lines, "</context>", "</contextfile>", ""]))
    return directory


def _format_token(token):
    if token.startswith("<"):
        return token
    lemma, tail = get_sense_key(token).split("%")
    return f'<wf cmd="done" pos="NN" lemma="{lemma}" wnsn="1" lexsn="{tail}">{lemma}</wf>'


def format_lmf(synsets=SYNSETS, language="en"):
    """Return the wordnet as WN-LMF, with its sense keys escaped in the ids."""

    def escape_sense_key(sense_key):
        lemma, tail = sense_key.split("%")
        return f"t-{lemma.replace(chr(39), '-apos-')}__{tail.replace(':', '.')}"

    lines = [
        "<LexicalResource>",
        f'<Lexicon id="t" label="Tiny" language="{language}" version="1">',
    ]
    for number, ((label, lemma), (sense_key, _)) in enumerate(number_senses(synsets).items()):
        synset = synsets[label]
        word = max(w for w in synset.words.replace("(p)", "").split() if w.lower() == lemma)
        lines += [
            f'<LexicalEntry id="e{number}">',
            f'<Lemma writtenForm="{word.replace("_", " ")}" partOfSpeech="{synset.pos}"/>',
            f'<Sense id="{escape_sense_key(sense_key)}" '
            f'synset="t-{get_synset_id(label, synsets)}">',
            f"<Count>{synset.tags.get(lemma, 0)}</Count></Sense></LexicalEntry>",
        ]
    for label, synset in synsets.items():
        relation = "instance_hypernym" if synset.instance else "hypernym"
        lines += [
            f'<Synset id="t-{get_synset_id(label, synsets)}" partOfSpeech="{synset.pos}">',
            f"<Definition>{synset.gloss}</Definition>",
            *(
                f'<SynsetRelation relType="{relation}" '
                f'target="t-{get_synset_id(parent, synsets)}"/>'
                for parent in synset.parents.split()
            ),
            "</Synset>",
        ]
    return "\n".join([*lines, "</Lexicon>", "</LexicalResource>", ""])


def write_allwords(directory, name, labels):
    """Write a dataset with one text, d000, of one sentence. Return the path of its XML file."""
    directory.mkdir(parents=True, exist_ok=True)
    words = [get_sense_key(label).split("%")[0] for label in labels]
    instances = [
        f'<instance id="d000.t{n}" lemma="{w}" pos="NOUN">{w}s</instance>'
        for n, w in enumerate(words)
    ]
    body = "\n".join([*instances, '<wf lemma="." pos=".">.</wf>'])
    data = f'<corpus>\n<text id="d000">\n<sentence id="s">\n{body}\n</sentence></text></corpus>'
    (directory / f"{name}.data.xml").write_text(data)
    keys = [f"d000.t{number} {get_sense_key(label)}\n" for number, label in enumerate(labels)]
    (directory / f"{name}.gold.key.txt").write_text("".join(keys))
    return directory / f"{name}.data.xml"
