-- Each sense of the requested lemmas, with its meaning and that meaning's label, as in `meanings`.
-- This avoids computing the shares.
select
    lemma,
    pos,
    sense_number,
    sense_key,
    synset_id,
    "cluster",
    is_name,
    coalesce(
        min(override_label) over meaning,
        max_by(label, (share, sense_key)) filter (where label is not null) over meaning
    ) as label
from homonym_clusters
left join meaning_labels using (lemma, sense_key, synset_id)
where $lemma_filter
window meaning as (partition by lemma, "cluster")
order by lemma, strpos('nvar', pos), sense_number, sense_key;
