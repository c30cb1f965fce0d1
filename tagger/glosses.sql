-- The text that the encoder reads for a synset: its words, a colon, and its definition.
-- One row per synset that has a sense in `requested_senses`.
with members as (
    select
        synset_id,
        list(written_form order by sense_number, sense_key) as forms,
        list(sense_key order by sense_number, sense_key) as sense_keys
    from senses
    where synset_id in (select requested_senses.synset_id from requested_senses)
    group by synset_id
)

select
    synset_id,
    forms,
    sense_keys,
    array_to_string(forms, ', ') || ': ' || coalesce(definition, '') as "text"
from synsets
inner join members using (synset_id)
order by synset_id;
