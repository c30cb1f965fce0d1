-- The reasons to exclude each requested lemma as a stimulus. One row per lemma.
-- A word is offensive if it is labelled so, if any sense is marked so, or if sex is the subject of
-- half of its senses.
-- An abbreviation has no vowel, has under three letters, or often stands for a longer word.
-- A form counts as inflected only if its base is frequent: `boss` is not the plural of *Bos*.
with lemma_senses as materialized (
    select lemma, synset_id, is_name, definition, coalesce(n, 0) as n
    from senses
    inner join synsets using (synset_id)
    left join counts_in_force using (sense_key)
    where $lemma_filter
),

lemma_flags as materialized (
    select
        lemma,
        bool_or(marked_by is not null)
        or avg(
            regexp_matches(
                definition, '\b(sexual|sex with|prostitut|adulter[eyo]|genital|copulat)'
            )::int
        )
        >= 0.5 as is_offensive,
        bool_and(is_name) or 2 * sum(n * is_name::int) > sum(n) as is_name,
        sum(n) as n
    from lemma_senses
    left join offensive_synsets using (synset_id)
    group by lemma
),

clippings as (
    select short.lemma
    from lemma_senses as short
    inner join lemma_flags using (lemma)
    inner join senses as longer using (synset_id)
    where
        length(short.lemma) <= 4 and short.n >= lemma_flags.n / 4
        and (
            regexp_matches(definition, 'abbreviation (of|for)|^short for')
            or starts_with(longer.lemma, short.lemma)
            and length(longer.lemma) >= length(short.lemma) + 3
            and not contains(longer.lemma, '_')
            -- A compound, such as `rosebush`, is no full form.
            and not is_lemma(longer.lemma[length(short.lemma) + 1:])
        )
),

forms as (  -- noqa: ST03
    select lemma as form from lemma_flags
),

irregular_verbs as (
    select lemma from inflections
    where pos = 'v' and not regexp_matches(form, '(ing|ed|s|t)$')
),

base_counts as (
    select form, base.lemma, sum(coalesce(n, 0)) as n
    from get_lemma_candidates('forms') as base
    inner join senses using (lemma, pos)
    left join counts_in_force using (sense_key)
    where
        base.lemma != form and not is_name
        and (ending is null or length(base.lemma) > 2)
        -- An irregular verb has no regular past: `seed` is no form of *see*.
        and (
            ending is distinct from 'ed'
            or base.lemma not in (select irregular_verbs.lemma from irregular_verbs)
        )
    group by form, base.lemma
),

inflected_forms as (
    select form
    from base_counts
    inner join lemma_flags on base_counts.form = lemma_flags.lemma
    where base_counts.n >= lemma_flags.n / 10
)

select
    lemma,
    lemma_flags.is_offensive or word_labels.is_offensive is true as offensive,
    is_name as names,
    not regexp_matches(lemma, '[aeiouy]') or length(lemma) < 3 or contains(lemma, '.')
    or lemma in (select clippings.lemma from clippings) as abbreviations,
    lemma in (select inflected_forms.form from inflected_forms) as inflected
from lemma_flags
left join word_labels using (lemma);
