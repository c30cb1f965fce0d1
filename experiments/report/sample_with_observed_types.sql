-- The paper's sample, with `n_types` counting only the types of each noun that are observed in it.
with observed_types as (
    select lemma, list_unique(flatten(list(types_used))) as n_observed
    from lemma_discourses
    group by lemma
)

select lemma, document_id, one_type, n_observed as n_types, log_length, pi
from discourse_samples
inner join observed_types using (lemma)
where "sample" = 'paper'
order by lemma, document_id;
