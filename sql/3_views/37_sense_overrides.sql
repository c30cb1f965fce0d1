-- The rows of `meaning_overrides` that are in force. One row per word and synset, since two keys of
-- one word and synset are one sense. Blank labels, and keys that the wordnet lacks, are ignored.
-- Here and in the next two views, `offset 0` blocks filter pushdown. With a pushed-down filter,
-- DuckDB would scan the large table even if there is no override.
create or replace view sense_overrides as
select lemma, synset_id, min(trim(regexp_replace(label, '[\s\pZ]+', ' ', 'g'))) as label
from senses
inner join meaning_overrides using (sense_key)
where regexp_matches(label, '[^\s\pZ]')
group by lemma, synset_id
offset 0;  -- noqa: AM09

comment on view sense_overrides is 'One row per word and synset that meaning_overrides labels.';
comment on column sense_overrides.label is 'Your label, with its whitespace normalized.';
