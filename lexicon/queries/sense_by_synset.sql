-- The sense that represents the synset `$synset_id`: that of `$lemma`, else that of the word in the
-- synset's name. In another language neither may exist, and the lowest sense number wins.
select lemma, sense_key, synset_id
from senses
inner join synsets using (synset_id)
where synset_id = $synset_id
order by
    lemma is not distinct from $lemma desc,
    lemma = regexp_replace(name, '\.[nvars]\.\d+$', '') desc,
    sense_number asc,
    lemma asc
limit 1;
