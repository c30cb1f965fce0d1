-- The words on which Webster's dictionary or the statistical model strongly disagrees with the
-- labels, and those whose grouping is a close decision: with an unrelated link, or with a weak link
-- from a single pass. It reads the pairs `predicted`, whose `p_statistical` uses no label.
with pairs as (
    select
        lemma,
        same_entry,
        same_meaning,
        link,
        n_passes,
        p_statistical,
        same_origin,
        other_origins + other_origins_across_pos as other_origins
    from predicted
    inner join word_labels using (lemma)
    where same_entry is not null
)

select lemma
from pairs
group by lemma
having
    max(other_origins) filter (where same_entry) >= 0.7
    or avg(same_origin) filter (where not same_entry) >= 0.85
    or min(p_statistical) filter (where same_meaning) <= 0.3
    or avg(p_statistical) filter (where not same_meaning) >= 0.9
    or bool_or(link = 'unrelated' or link like 'weak%' and n_passes = 1)
order by lemma;
