-- The candidate lemmas of the glosses' words that have two or more senses.
select distinct synset_id, position, position + width - 1 as last_position, lemma, pos
from candidates
where n_senses > 1;
