-- Up to three lemmas with the smallest edit distance to `$lemma`, the most often tagged first.
with candidates as (
    select lemma, coalesce(sum(tag_count), 0) as n_tagged, count(*) as n_senses
    from senses
    where
        abs(strlen(lemma) - strlen($lemma)) <= 2
        and jaro_similarity(lemma, $lemma) > 0.6
    group by lemma
),

edit_distances as (
    select *, damerau_levenshtein(lemma, $lemma) as distance
    from candidates
)

select lemma
from edit_distances
where distance <= 2
qualify distance = min(distance) over ()
order by n_tagged desc, n_senses desc, lemma asc
limit 3;
