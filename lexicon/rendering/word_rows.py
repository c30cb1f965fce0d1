"""The database rows of one word, from which every rendering is derived."""

from dataclasses import dataclass, field
from functools import cached_property

from polysemy.database.sql import Row

POS_NAMES = {"n": "noun", "v": "verb", "a": "adjective", "r": "adverb"}


@dataclass(frozen=True)
class WordRows:
    """Each list has the word's rows of the query of that name in `polysemy.lexicon.word`."""

    lemma: str
    settings: Row
    missing_links_reason: str | None
    queries: list[Row]  # the fields of each `Lookup` that resolved to `lemma`
    senses: list[Row]
    meanings: list[Row]
    trees: list[Row]
    type_pairs: list[Row]
    base_forms: list[Row]
    # Only the full view queries these.
    homonymy: list[Row] = field(default_factory=list)
    links: list[Row] = field(default_factory=list)
    patterns: list[Row] = field(default_factory=list)

    @cached_property
    def synsets(self) -> dict[str, Row]:
        """The first sense of each synset, with a `sense_id` such as n2, `parent_id` and `kind`."""
        tree_rows = {row["synset_id"]: row for row in self.trees}
        synsets: dict[str, Row] = {}
        for sense in self.senses:
            tree_row = tree_rows.get(sense["synset_id"], {})
            added_fields = {
                "sense_id": f"{sense['pos']}{sense['sense_number']}",
                "parent_id": tree_row.get("parent_synset_id"),
                "kind": tree_row.get("kind"),
            }
            synsets.setdefault(sense["synset_id"], sense | added_fields)
        return synsets

    @cached_property
    def common_meanings(self) -> list[Row]:
        """The meanings that are not proper names: known, unlabelled, then obscure ones."""
        meanings = [meaning for meaning in self.meanings if not meaning["is_name"]]
        return sorted(meanings, key=lambda row: (True, None, False).index(row["is_known"]))

    @property
    def known_meanings(self) -> list[Row]:
        return [meaning for meaning in self.common_meanings if meaning["is_known"]]

    @property
    def obscure_meanings(self) -> list[Row]:
        return [meaning for meaning in self.common_meanings if meaning["is_known"] is False]

    @cached_property
    def names(self) -> list[Row]:
        """The proper names, except those that an override joins to a common meaning."""
        clusters = {meaning["cluster"] for meaning in self.meanings if meaning["is_name"]}
        return [sense for sense in self.synsets.values() if sense["cluster"] in clusters]

    @property
    def is_overridden(self) -> bool:
        return any(meaning["basis"] == "override" for meaning in self.meanings)

    @property
    def frequency_source(self) -> str:
        """The source of the word's shares. It differs from the setting if the word is unrated."""
        return str((self.meanings[0] if self.meanings else self.settings)["frequency_source"])

    @property
    def is_rated(self) -> bool:
        return bool(self.settings["uses_ratings"]) and (
            self.frequency_source == self.settings["frequency_source"]
        )

    @property
    def use_count(self) -> float:
        """The word's uses in `settings.frequency_source`, excluding proper names."""
        name_clusters = {sense["cluster"] for sense in self.names}
        common_senses = (sense for sense in self.senses if sense["cluster"] not in name_clusters)
        return float(sum(sense["n_uses"] for sense in common_senses))

    @property
    def unlisted_meaning(self) -> str | None:
        description: str | None = self.senses[0]["unlisted_meaning"]
        return description

    @property
    def is_offensive(self) -> bool:
        """The word's label decides. Without one, the wordnet's usage markers do."""
        if (is_offensive := self.senses[0]["is_offensive"]) is not None:
            return bool(is_offensive)
        return any(meaning["is_offensive"] for meaning in self.meanings)

    def get_senses(self, meaning: Row) -> list[Row]:
        """Return the senses of `meaning`, one per synset."""
        return [sense for sense in self.synsets.values() if sense["cluster"] == meaning["cluster"]]
