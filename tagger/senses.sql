-- One row per sense, with its meaning and the texts that describe both, sorted by lemma.
-- The parameter `sense_meanings` is the query of that name, which computes no shares.
select
    lemma,
    clustered.pos,
    sense_key,
    synset_id,
    "cluster",
    sense_number,
    is_name,
    definition,
    label
from $sense_meanings as clustered
inner join synsets using (synset_id)
order by lemma, strpos('nvar', clustered.pos), sense_number, sense_key;
