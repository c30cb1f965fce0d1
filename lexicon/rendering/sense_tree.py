"""Select the senses of a meaning to display, and lay them out as a tree."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from polysemy.database.sql import Row
from polysemy.lexicon.rendering.word_rows import POS_NAMES


@dataclass(frozen=True)
class SenseNode:
    """A displayed sense. Nodes are listed in depth-first order."""

    sense_id: str  # such as n2
    definition: str
    share: float | None  # of the word's uses
    is_obscure: bool
    parent_id: str | None  # the `sense_id` of its nearest displayed ancestor
    kind: str | None  # of the link to its parent, if that parent is displayed
    has_next_sibling: tuple[bool, ...]  # for each level below the root, down to this node

    @property
    def depth(self) -> int:
        return len(self.has_next_sibling)

    @property
    def link_description(self) -> str | None:
        if self.kind == "conversion":
            return f"as {POS_NAMES[self.sense_id[0]]}"
        return self.kind and f"by {self.kind}"


def select_senses(senses: list[Row], limit: int) -> list[Row]:
    """Return the `limit` most frequent known `senses`. If none is known, obscure ones count."""
    candidates = [sense for sense in senses if sense["is_known"] is not False] or senses
    # One more sense takes no more lines than the count that would replace it.
    if len(senses) == len(candidates) == limit + 1:
        return candidates
    return sorted(candidates, key=_get_sort_key)[:limit]


def build_tree(
    senses: list[Row], synsets: Mapping[str, Row], share_per_use: float | None
) -> list[SenseNode]:
    """Return `senses` as a forest in which siblings are in descending order of frequency.

    `synsets` has all senses of the word, so that a sense whose parent is not in `senses` can be
    attached to a higher ancestor.
    """
    displayed_ids = {sense["synset_id"] for sense in senses}
    children: dict[str | None, list[Row]] = {}
    for sense in sorted(senses, key=_get_sort_key):
        ancestor_id = sense["parent_id"]
        while ancestor_id and ancestor_id not in displayed_ids:
            ancestor_id = synsets[ancestor_id]["parent_id"] if ancestor_id in synsets else None
        children.setdefault(ancestor_id, []).append(sense)

    def visit_children(parent_id: str | None, levels: tuple[bool, ...]) -> Iterator[SenseNode]:
        siblings = children.get(parent_id, [])
        for sense in siblings:
            has_next_sibling = (*levels, sense is not siblings[-1]) if parent_id else ()
            yield SenseNode(
                sense_id=sense["sense_id"],
                definition=sense["definition"] or "(no gloss)",
                share=None if share_per_use is None else sense["n_uses"] * share_per_use,
                is_obscure=sense["is_known"] is False,
                parent_id=synsets[parent_id]["sense_id"] if parent_id else None,
                kind=sense["kind"] if parent_id == sense["parent_id"] else None,
                has_next_sibling=has_next_sibling,
            )
            yield from visit_children(sense["synset_id"], has_next_sibling)

    return list(visit_children(None, ()))


def _get_sort_key(sense: Row) -> tuple[float, bool]:
    return -sense["n_uses"], sense["is_known"] is False
