-- The tokens of each gloss, prefixed at position 0 with the words that it defines.
select synset_id as document_id, 1 as sentence, position, word as form
from words
union all
select
    synset_id as document_id,
    1 as sentence,
    0 as position,
    string_agg(written_form, ', ' order by sense_number, sense_key) || ' :' as form
from senses
semi join batch using (synset_id)
group by synset_id
order by document_id, position;
