-- Store the pointers of the staged wordnet.
insert into lexicon.main.relations
select source_id, relation, target_id, source_lemma, target_lemma
from staged_relations;
