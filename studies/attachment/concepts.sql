-- Terms as concepts, at four levels: 0 the part of speech, 1 the supersense (the paper's coarse
-- tag), 2 the synset and its parents (its detailed tag), 3 the lemma.

-- One row per term, of the corpus or of a case, and concept. A placeholder lemma is its own
-- supersense. Levels 2 and 3 keep only the concepts that occur in a case.
create or replace temp table term_concepts as
with all_terms as materialized (
    select term, kind as pos, lemma, synset_id from terms
    where kind in ('n', 'v')
    union all
    select distinct term, pos, lemma, synset_id from case_senses
),

query_ancestors as (
    select ancestor_id from hypernym_closure
    semi join case_senses using (synset_id)
    where distance <= 1
),

parents as materialized (
    select synset_id, ancestor_id from hypernym_closure
    semi join query_ancestors using (ancestor_id)
    where distance <= 1
)

select term, 0 as level, pos as concept from all_terms
union all
select term, 1 as level, coalesce(lexname, lemma) as concept
from all_terms
left join synsets using (synset_id)
where lexname is not null or starts_with(lemma, '#')
union all
select term, 2 as level, ancestor_id as concept
from all_terms
inner join parents using (synset_id)
union all
select term, 3 as level, concat(pos, ' ', lemma) as concept
from all_terms
semi join case_senses using (pos, lemma);

-- The query: one row per case, role and concept. The weights of a level sum to 1.
create or replace temp table case_concepts as
with weighted_concepts as (
    select
        case_id, "role", preposition, level, concept,
        "share" / count(*) over (partition by case_id, "role", sense_key, level) as weight
    from case_senses
    inner join term_concepts using (term)
)

select case_id, "role", preposition, level, concept, sum(weight) as weight
from weighted_concepts
group by case_id, "role", preposition, level, concept;
