-- The ranked query for one case: the ten most similar phrases of the corpus, per head.
--   similarity = sum of weight * 2^(level - 1) over the shared concepts
--   relevance = similarity of the head * (1 + similarity of the object)
create or replace temp table ranked_phrases as
with term_similarities as materialized (
    select "role", term, sum(weight * pow(2, level - 1)) as similarity
    from case_concepts
    inner join term_concepts using (level, concept)
    where level > 0
    group by "role", term
),

scored_phrases as materialized (
    select document_id, sentence, position, "role", term, term_position, similarity
    from phrases
    left join term_similarities using ("role", term)
),

objects as (
    select * from scored_phrases
    where "role" = 'object'
)

select
    heads."role" as head, document_id, heads.sentence, position,
    heads.term as head_term, heads.term_position as head_position,
    objects.term as object_term, objects.term_position as object_position,
    round(heads.similarity * (1 + coalesce(objects.similarity, 0)), 9) as relevance
from scored_phrases as heads
left join objects using (document_id, position)
where heads."role" != 'object' and heads.similarity > 0
qualify row_number() over (
    partition by head order by relevance desc, document_id asc, position asc
) <= 10;
