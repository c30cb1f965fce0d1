-- Whether each word is a homonym, with and without its names: by its clusters where all its senses
-- have one, or as the table `gold_classes` says. `pos` is NULL for a whole word.
with units as (
    select
        gold,
        lemma,
        pos,
        count(*) as n_labelled,
        count(*) filter (where not is_name) as n_common,
        count(distinct gold_cluster) as n_with_names,
        count(distinct gold_cluster) filter (where not is_name) as n_without_names
    from gold_senses
    group by unit, gold, lemma, pos
),

whole as (
    select *
    from units
    where n_labelled = (
        select count(*) from ambiguous_senses as word_senses
        where
            word_senses.lemma = units.lemma
            and word_senses.pos = coalesce(units.pos, word_senses.pos)
    )
),

words as (
    select gold, lemma, pos, true as with_names, n_with_names > 1 as is_homonym
    from whole
    where n_labelled > 1
    union all
    select gold, lemma, pos, false as with_names, n_without_names > 1 as is_homonym
    from whole
    where n_common > 1
    union all
    select gold, lemma, null as pos, false as with_names, class = 'hom' as is_homonym
    from gold_classes
    where lemma in (select senses.lemma from senses)
)

select *
from words
order by gold, lemma, pos, with_names;
