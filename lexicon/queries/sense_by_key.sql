-- The sense with the lower-case key `$key`. Corpora vary in how they write keys: %3 for a
-- satellite's %5, a position marker such as (a) after the head word, or no trailing colons.
select lemma, sense_key, synset_id
from senses
where
    starts_with(sense_key, split_part($key, '%', 1))
    and rtrim(regexp_replace(replace(lower(sense_key), '%5:', '%3:'), '\((a|i?p)\):', ':'), ':')
    = rtrim(regexp_replace(replace($key, '%5:', '%3:'), '\((a|i?p)\):', ':'), ':')
order by sense_key = $key desc, sense_key asc
limit 1;
