"""Parse the experimental design: the grouping factors and the covariates to match on."""

import math
import re
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, replace

from polysemy.database.sql import quote_identifier
from polysemy.errors import Parameter, PolysemyError
from polysemy.formatting import format_list

Names = str | Iterable[str] | Mapping[str, float | None] | None
type ColumnFinder = Callable[[str], str | None]

N_PARAMETER = Parameter("n", flag="-n")
ITEMS_PARAMETER = Parameter("items", flag="--for")
LISTS_PARAMETER = Parameter("lists")

# The kinds of word that a preset excludes, each with its singular and plural label.
EXCLUSION_LABELS = {
    "offensive": ("offensive word", "offensive words"),
    "names": ("name", "names"),
    "abbreviations": ("abbreviation", "abbreviations"),
    "inflected": ("inflected form", "inflected forms"),
}
# `n_known_meanings` is NULL for a word without labels, where the probability decides alone.
TWO_KNOWN_MEANINGS = "coalesce(n_known_meanings, 2) >= 2"
# A meaning that the wordnet lacks makes a word ambiguous, and its dominance wrong.
FULLY_LISTED = "unlisted_meaning is null"
# The probabilities also count dictionary evidence, which says little about what speakers know. The
# labelled rating excludes homonyms such as *loon*, and controls such as *crow*. It may be NULL.
HIGH_RATING = "coalesce(homonymy_rating, 9) >= 6.5"
LOW_RATING = "coalesce(homonymy_rating, 0) < 2"
KNOWN_MEANINGS = f"{TWO_KNOWN_MEANINGS} and {HIGH_RATING}"
KNOWN_HOMONYM = f"p_known_homonym >= 0.4 and {KNOWN_MEANINGS} and {FULLY_LISTED}"
# The conditions on the word labels, by the column that each reads.
LABEL_CONDITIONS = {
    FULLY_LISTED: "unlisted_meaning",
    HIGH_RATING: "homonymy_rating",
    LOW_RATING: "homonymy_rating",
}
# Webster's dictionary lists meanings that the wordnet lacks, such as the *vice* of a workbench.
NO_OTHER_MEANING = f"not has_homograph and {FULLY_LISTED}"
SINGLE_MEANING = f"n_clusters = 1 and {NO_OTHER_MEANING} and {LOW_RATING}"
SINGLE_MEANING_NOUN = f"{SINGLE_MEANING} and p_homonymous <= 0.2 and noun_share >= 0.6"


@dataclass(frozen=True)
class Preset:
    """A predefined factor: a SQL condition on polysemy's measures for each group.

    The conditions may contain `{low}` and `{high}`, whose defaults are `thresholds`.
    """

    conditions: dict[str, str]
    thresholds: tuple[float, float] | None = None


PRESETS = {
    "p_known_homonym": Preset(
        {
            "hom": f"p_known_homonym >= {{high}} and {KNOWN_MEANINGS} and dominance <= 0.9",
            "poly": f"{SINGLE_MEANING} and p_homonymous > 0 and p_homonymous <= {{low}}",
        },
        (0.2, 0.7),
    ),
    # A word whose only other senses are proper names has p_homonymous = 0, and is no polyseme.
    "p_homonymous": Preset(
        {
            "hom": "p_homonymous >= {high}",
            "poly": f"p_homonymous > 0 and p_homonymous <= {{low}} and {FULLY_LISTED}",
        },
        (0.2, 0.7),
    ),
    "balance": Preset(
        {
            "balanced": f"{KNOWN_HOMONYM} and dominance <= {{low}}",
            "biased": f"{KNOWN_HOMONYM} and dominance between {{high}} and 0.95",
        },
        (0.65, 0.75),
    ),
    "ambiguity": Preset(
        {
            "homonym": f"p_known_homonym >= 0.7 and {KNOWN_MEANINGS} and dominance <= 0.9",
            "polyseme": f"{SINGLE_MEANING_NOUN} and n_concrete_patterns > 0 and p_metaphor <= 0.4",
            "unambiguous": f"n_senses_all_pos = 1 and {NO_OTHER_MEANING}",
        }
    ),
    "p_metaphor": Preset(
        {
            "metaphoric": f"{SINGLE_MEANING_NOUN} and p_metaphor >= {{high}}",
            "metonymic": f"{SINGLE_MEANING_NOUN} and n_patterns > 0 and p_metaphor <= {{low}}",
        },
        (0.25, 0.75),
    ),
}


@dataclass(frozen=True)
class Factor:
    """A grouping variable. Without `conditions`, its levels are the values of the column `name`."""

    name: str
    conditions: dict[str, str] | None = None  # SQL, by group label
    thresholds: tuple[float, float] | None = None
    is_preset: bool = False


@dataclass(frozen=True)
class Covariate:
    """A column to match on. `tolerance` is its maximum range within a set."""

    name: str
    tolerance: float = math.inf


def split_names(names: Names, columns: Collection[str] = ()) -> list[str]:
    """Return `names` as a flat list. Values are split at commas, unless they are in `columns`."""
    if isinstance(names, Mapping):
        return [name if limit is None else f"{name}:{limit}" for name, limit in names.items()]
    values = [names] if isinstance(names, str) else [*map(str, names or [])]
    parts = (
        part for value in values for part in ([value] if value in columns else value.split(","))
    )
    return [part.strip() for part in parts if part.strip()]


def parse_factor(spec: str, find_column: ColumnFinder) -> Factor:
    """Return the factor for `spec`, which is NAME or NAME:LOW:HIGH.

    `find_column` returns the input table's column for a name, or None.
    """
    name, *threshold_texts = [spec] if find_column(spec) else spec.split(":")
    column = find_column(name)
    measure = (column or name).lower().removeprefix("polysemy_")
    # An input column `balance` shadows the preset. One named `p_homonymous` came from `score`.
    preset = None if column and not measure.startswith("p_") else PRESETS.get(measure)
    if preset:
        return _build_preset_factor(measure, preset, spec, threshold_texts)
    if not threshold_texts:
        return Factor(column or name)
    low, high = _parse_thresholds(spec, threshold_texts)
    name = column or name.lower()
    conditions = {
        f"low {name}": f"{quote_column(name)} <= {low:.15g}",
        f"high {name}": f"{quote_column(name)} >= {high:.15g}",
    }
    return Factor(name, conditions, (low, high))


def drop_label_conditions(factor: Factor, has_column: Callable[[str], bool]) -> Factor:
    """Return `factor` without those LABEL_CONDITIONS whose column the table lacks."""
    if not (factor.is_preset and factor.conditions):
        return factor
    conditions = factor.conditions
    for label_condition, column in LABEL_CONDITIONS.items():
        if not has_column(column):
            conditions = {
                group: condition.replace(f" and {label_condition}", "")
                for group, condition in conditions.items()
            }
    return replace(factor, conditions=conditions)


def parse_covariate(spec: str, find_column: ColumnFinder) -> Covariate:
    """Return the covariate for `spec`, which is NAME or NAME:TOLERANCE."""
    name, colon, tolerance_text = spec.rpartition(":")
    if find_column(spec) or not colon:
        return Covariate(find_column(spec) or spec.lower())
    try:
        if (tolerance := float(tolerance_text)) >= 0:
            return Covariate(find_column(name) or name.lower(), tolerance)
    except ValueError:
        pass
    raise PolysemyError(
        t"Invalid {Parameter('on', spec)}: expected COLUMN:TOLERANCE, with a non-negative number."
    )


def parse_kept_kinds(keep: Names) -> set[str]:
    """Return the keys of `EXCLUSION_LABELS` that `keep` exempts from exclusion."""
    kinds = {kind.lower() for kind in split_names(keep)}
    if unknown_kinds := kinds - {*EXCLUSION_LABELS, "all"}:
        raise PolysemyError(
            t"{Parameter('keep')} takes {format_list(EXCLUSION_LABELS)} or all, "
            t"not `{min(unknown_kinds)}`."
        )
    return set(EXCLUSION_LABELS) if "all" in kinds else kinds


def extract_identifiers(condition: str) -> list[str]:
    """Return the lower-cased tokens of the SQL `condition` that may be column names."""
    return re.findall(r"\w+", re.sub(r"'[^']*'", "", condition).lower())


def quote_column(name: str) -> str:
    """Return `name` as a SQL identifier, unquoted if it cannot be a keyword."""
    return name if re.fullmatch(r"[a-z]+(_[a-z\d]+)+|dominance", name) else quote_identifier(name)


def _build_preset_factor(
    name: str, preset: Preset, spec: str, threshold_texts: list[str]
) -> Factor:
    if not preset.thresholds:
        if threshold_texts:
            raise PolysemyError(
                t"Invalid {Parameter('group', spec)}: `{name}` takes no thresholds. "
                t"Restrict its groups with {Parameter('where')}."
            )
        return Factor(name, preset.conditions, is_preset=True)
    low, high = _parse_thresholds(spec, threshold_texts) if threshold_texts else preset.thresholds
    conditions = {
        label: condition.format(low=low, high=high)
        for label, condition in preset.conditions.items()
    }
    return Factor(name, conditions, (low, high), is_preset=True)


def _parse_thresholds(spec: str, threshold_texts: list[str]) -> tuple[float, float]:
    try:
        low, high = map(float, threshold_texts)
    except ValueError:
        raise PolysemyError(
            t"Invalid {Parameter('group', spec)}: expected COLUMN:LOW:HIGH, with two numbers."
        ) from None
    if not (low < high and math.isfinite(high - low)):
        raise PolysemyError(t"Invalid {Parameter('group', spec)}: LOW must be below HIGH.")
    return low, high
