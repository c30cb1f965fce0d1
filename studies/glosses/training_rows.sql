-- The candidate senses of each manually tagged token.
select
    "row",
    fold,
    dense_rank() over (order by synset_id, position) as token,
    list_contains(concepts, concept) and candidates.lemma = gold.lemma as is_correct
from candidates
inner join gold using (synset_id, position)
inner join batch using (synset_id)
order by "row";
