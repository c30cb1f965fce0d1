-- The measures of each word in the table `gold`, and its π for every cutoff.
-- `n_senses` is NULL except for nouns. If `pos` is set, the probabilities apply to that part of
-- speech.
with curves as (
    select lemma, list(pi order by cutoff) as curve
    from polysemy_index_by_cutoff
    where $lemma_filter
    group by lemma
),

probabilities as (
    select lemma, p_homonymous, p_homonymous_with_names
    from word_probabilities
    where pos is not distinct from $pos
)

select
    lemma,
    class,
    lemma in (
        select senses.lemma from senses
        where pos = coalesce($pos, pos)
    ) as is_known,
    n_senses,
    n_types,
    pi,
    p_homonymous,
    p_homonymous_with_names,
    curve
from gold
left join polysemy_index using (lemma)
left join probabilities using (lemma)
left join curves using (lemma)
order by lemma;
