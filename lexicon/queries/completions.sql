-- What a search box can complete. One row per lemma, and per inflected `form` of a lemma that is
-- not only a name. The regular forms invert the rules of morphology/suffix_rules.py.
with entries as materialized (
    select lemma, pos, bool_and(is_name) as is_name, count(*) + coalesce(sum(n), 0) as weight
    from senses
    left join counts_in_force using (sense_key)
    group by lemma, pos
),

regular_forms as (
    select left(lemma, length(lemma) - length(base)) || ending as form, lemma, pos
    from entries
    inner join suffix_rules using (pos)
    where
        ('lexicon_language', 'eng') in (select (key, value) from metadata)
        and length(lemma) > 1
        and ends_with(lemma, base)
        and matches_lemma_shape(lemma, lemma_shape)
),

inflected_forms as (
    select form, lemma, pos from regular_forms
    union
    select form, lemma, pos from inflections
)

select lemma as form, lemma, sum(weight)::double as weight
from entries
group by lemma
union all
select form, lemma, sum(weight)::double as weight
from inflected_forms
inner join entries using (lemma, pos)
where form != lemma and not is_name
group by form, lemma
order by form, lemma;
