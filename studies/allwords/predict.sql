-- Each system's predicted type for each test token. `scores` has the tagger's sense probabilities,
-- and `priors` has P(one type).
--   p_pooled = the mean of p_token over the noun's tokens in the document
--   pooled_by_prior = argmax of P(one type) * (p_pooled - p_token) + p_token
with type_scores as (
    select document_id, position, basic_type, sum(p::decimal(18, 12))::double as p
    from scores
    inner join noun_senses using (sense_key)
    group by document_id, position, basic_type
),

token_probabilities as (
    select candidates.*, p / sum(p) over (partition by document_id, position) as p_token
    from candidates
    inner join type_scores using (document_id, position, basic_type)
),

pooled_probabilities as (
    select *, avg(p_token) over (partition by document_id, lemma, basic_type) as p_pooled
    from token_probabilities
)

select
    document_id,
    position,
    lemma,
    n_types,
    gold,
    coalesce(p_one_type, 1) as p_one_type,
    min_by(basic_type, type_rank) as first_sense,
    min_by(basic_type, (-p_token, type_rank)) as by_token,
    min_by(basic_type, (-p_pooled, type_rank)) as always_pooled,
    min_by(basic_type, (-(coalesce(p_one_type, 1) * (p_pooled - p_token) + p_token), type_rank))
        as pooled_by_prior
from pooled_probabilities
left join priors using (lemma, document_id)
group by document_id, position, lemma, n_types, gold, p_one_type
order by document_id, position;
