-- The noun synsets that a class argument may denote: the one with the name, id or sense key
-- `$name`, and the senses of `$lemma`.
with named_senses as (
    select synset_id, sense_number
    from senses
    where lemma = $lemma or sense_key = $name
)

select distinct on (synset_id) synset_id, name, definition
from synsets
left join named_senses using (synset_id)
where
    pos = 'n'
    and (name = replace($name, ' ', '_') or synset_id = $name or sense_number is not null)
order by sense_number;
