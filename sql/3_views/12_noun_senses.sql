-- The senses that the model counts: those of nouns, excluding names unless `include_names`.
-- One row per sense key. A few wordnets give one sense two keys, so count distinct synsets.
create or replace view noun_senses as
select lemma, sense_key, synset_id, sense_number, tag_count, is_name, basic_type
from senses
left join synset_types using (synset_id)
where pos = 'n' and (not is_name or (select include_names from settings));

comment on view noun_senses is
'One row per noun sense that the model counts, with its basic type. Follows include_names.';
