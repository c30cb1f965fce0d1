-- One row per anchor whose sense key and synset are both absent from the wordnet.
select coalesce(sense_key, synset_id, basic_type, 'NULL') as name
from anchors
anti join senses using (sense_key)
anti join synsets using (synset_id);
