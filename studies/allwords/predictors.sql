-- The predictors of the mixed model for each noun and test document. The corpus's documents have
-- similar lengths, so `log_length` is clamped to the training range to avoid extrapolation.
with lengths as (
    select document_id, ln(count_if(is_word)) as log_length
    from words
    group by document_id
),

training_range as (
    select min(log_length) as min_log_length, max(log_length) as max_log_length
    from training_sample
)

select distinct
    lemma, document_id, n_types, pi,
    least(greatest(log_length, min_log_length), max_log_length) as log_length
from targets
inner join polysemy_index using (lemma)
inner join lengths using (document_id)
cross join training_range
where is_test and n_types > 1;
