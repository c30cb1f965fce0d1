"""One clause as a dependency tree, in which a collocation is one node."""

from dataclasses import dataclass, field

from polysemy.database.sql import Row

KIND_BY_POS = {"n": "NN", "v": "VB", "a": "JJ", "r": "RB"}
INDEFINITES = {
    "something",
    "someone",
    "somebody",
    "anything",
    "anyone",
    "one",
    "nothing",
    "everything",
}
IGNORED_DEPENDENCIES = {"aux", "auxpass", "det", "punct", "case", "preconj", "expl"}
QUANTIFIERS = {"no", "all", "some", "any", "each", "every", "another", "both"}


@dataclass(eq=False)
class Word:
    position: int
    form: str
    lemma: str
    tag: str
    dep: str
    kind: str | None  # the class of its predicate, if it has one
    sense_key: str | None
    sense_number: int | None
    children: list[Word] = field(default_factory=list)

    def get_children(self, *deps: str) -> list[Word]:
        """Return the children whose dependency label is one of `deps`."""
        return [child for child in self.children if child.dep in deps]


def build_trees(rows: list[Row]) -> list[Word]:
    """Return the roots of the dependency trees of a clause's token `rows`, the genus first."""
    word_by_position: dict[int, Word] = {}
    head_positions: dict[Word, int] = {}
    for index, row in enumerate(rows):
        if row["position"] in word_by_position:
            continue
        span = rows[index : index + row["width"]]
        positions = [token["position"] for token in span]
        span_head = next((token for token in span if token["head"] not in positions), row)
        word = _create_word(row, span_head)
        word_by_position |= dict.fromkeys(positions, word)
        head_positions[word] = span_head["head"]
    roots = []
    for word, head in head_positions.items():
        parent = word_by_position.get(head)
        # Merging tokens can create a cycle, which is broken here.
        if parent is None or _is_ancestor(word, parent):
            roots.append(word)
        else:
            parent.children.append(word)
    return roots


def _is_ancestor(word: Word, other: Word) -> bool:
    return word is other or any(_is_ancestor(child, other) for child in word.children)


def _create_word(row: Row, span_head: Row) -> Word:
    tag, dep, form, lemma = span_head["tag"], span_head["dep"], row["form"], row["lemma"]
    sense = (row["sense_key"], row["sense_number"])
    kind = KIND_BY_POS.get(row["pos"]) or _infer_kind(form, tag, dep)
    if row["width"] == 1 and (dep in ("prep", "agent", "mark", "prt") or tag in ("IN", "RP")):
        kind, lemma, sense = "IN", form, (None, None)
    elif row["width"] == 1 and kind == "VB" and dep == "amod" and form != lemma:
        kind, lemma, sense = "JJ", form, (None, None)
    elif kind in ("JJ", "RB") and row["width"] == 1:
        lemma = form
    return Word(row["position"], form, lemma, tag, dep, kind, *sense)


def _infer_kind(form: str, tag: str, dep: str) -> str | None:
    if tag == "CC" and dep != "preconj":
        return "CC"
    if form in QUANTIFIERS and dep == "det":
        return "JJ"
    if dep in IGNORED_DEPENDENCIES or not any(map(str.isalnum, form)):
        return None
    if form in INDEFINITES:
        return "NN"
    by_tag = {"PRP$": "POS", "WRB": "IN", "CD": "JJ", "TO": "IN"}
    return by_tag.get(tag) or {"N": "NN", "V": "VB", "J": "JJ", "R": "RB"}.get(tag[0])
