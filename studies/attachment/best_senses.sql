-- The paper's by-product: for each word of one case, the sense with the most support in the ranked
-- phrases. A head uses its own phrases, and the object those of the predicted head.
--   support = sum of relevance * 8^level * sqrt(share)
-- The sum is over the concepts that the sense shares with the word of a phrase.
with matched_terms as (
    select head as "role", head_term as term, relevance from ranked_phrases
    union all
    select 'object' as "role", object_term as term, relevance from ranked_phrases
    where head = getvariable('predicted_head')
),

matched_concepts as (
    select "role", relevance, level, concept
    from matched_terms
    inner join term_concepts using (term)
    where level in (1, 2)
),

sense_scores as (
    select
        "role", sense_key, synset_id, sense_number, lemma,
        round(sum(relevance * pow(8, level) * sqrt("share")), 6) as support
    from case_senses
    inner join term_concepts using (term)
    inner join matched_concepts using ("role", level, concept)
    where synset_id is not null
    group by "role", sense_key, synset_id, sense_number, lemma
    qualify row_number() over (partition by "role" order by support desc, sense_number asc) = 1
)

select "role", sense_key, definition
from sense_scores
inner join synsets using (synset_id);
