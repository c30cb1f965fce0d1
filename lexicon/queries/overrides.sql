-- One row per row of `meaning_overrides`. If the wordnet lacks its key, `is_in_wordnet` is false.
select
    coalesce(lemma, split_part(sense_key, '%', 1)) as lemma,
    sense_key,
    label,
    definition,
    synset_id is not null as is_in_wordnet
from meaning_overrides
left join senses using (sense_key)
left join synsets using (synset_id)
order by all;
