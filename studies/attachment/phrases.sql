-- The context of each occurrence of a preposition: one row per occurrence and role, with its term.
-- The noun is the preceding word. The verb is the nearest within 8 words before, and the object the
-- last noun within 5 after, with no verb, preposition, conjunction or punctuation between.
-- The attachment is not resolved: an occurrence with both a noun and a verb counts for both.
-- After an adjective it counts for neither: `is full of` is no evidence about `be`.
create or replace temp table phrases as
-- Avoids `postings`: looking up the senses of only these tokens is faster.
with windows as (
    select tokens.*, preposition, tokens.position - prepositions.position as distance
    from tokens
    inner join prepositions using (document_id, sentence)
    where tokens.position - prepositions.position between -8 and 5
),

nearby_terms as materialized (
    select
        document_id, sentence, windows.position - distance as position, preposition, distance,
        kind, term, kind = 'n' and terms.lemma != '#pronoun' as is_full_noun
    from windows
    left join first_tags using (document_id, position)
    inner join terms
        on term = hash_term(form, tag, windows.lemma, pos, is_name, first_tags.synset_id)
),

bounds as (
    select
        document_id, position,
        max(distance) filter (where distance < 0 and kind not in ('n', 'a')) as left_bound,
        coalesce(min(distance) filter (where distance > 0 and kind not in ('n', 'a')), 6)
            as right_bound,
        -- Nothing attaches to a pronoun.
        not bool_or(distance = -1 and is_full_noun) as follows_no_noun,
        bool_or(distance = -1 and kind = 'a') as follows_adjective
    from nearby_terms
    group by document_id, position
    -- The `to` of an infinitive is not a preposition.
    having not bool_or(preposition = 'to' and distance = 1 and kind in ('v', 'x'))
),

roles as (
    select
        *,
        case
            when kind = 'v' and distance = left_bound and not follows_adjective then 'verb'
            when kind = 'n' and distance = -1 then 'noun'
            when kind = 'n' and distance between 1 and right_bound then 'object'
        end as "role"
    from nearby_terms
    inner join bounds using (document_id, position)
)

select
    document_id, sentence, position, preposition, follows_no_noun, "role",
    arg_max(term, distance) as term, position + max(distance) as term_position
from roles
where "role" is not null
group by document_id, sentence, position, preposition, follows_no_noun, "role";
