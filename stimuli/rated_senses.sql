-- Each sense of the requested lemmas, names aside, with its `weight`: its part of its meaning.
-- The weights follow the counts in force or, in a meaning without any, the labelled shares.
-- Without those too, they are equal.
with requested_senses as (
    select
        lemma,
        sense_key,
        "cluster",
        coalesce(n, 0) as n,
        coalesce(sense_labels.share, 0) as labelled_share
    from homonym_clusters
    left join counts_in_force using (sense_key)
    left join sense_labels using (lemma, sense_key)
    where $lemma_filter and not is_name
)

select
    lemma,
    sense_key,
    "cluster",
    coalesce(
        n / nullif(sum(n) over same_meaning, 0),
        labelled_share / nullif(sum(labelled_share) over same_meaning, 0),
        1 / count(*) over same_meaning
    ) as weight,
    greatest(sum(n) over (partition by lemma), 1) as word_frequency
from requested_senses
window same_meaning as (partition by lemma, "cluster")
order by lemma, sense_key;
