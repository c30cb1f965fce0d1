-- How often one sense and one basic type per discourse hold: in the paper's sample, over all nouns.
with sampled as (
    select *, unnest(if(in_paper_sample, ['paper', 'all_nouns'], ['all_nouns'])) as "sample"
    from lemma_discourses
)

select
    "sample",
    count(*) as n_pairs,
    count(distinct lemma) as n_nouns,
    count(distinct document_id) as n_texts,
    avg(one_sense::integer) as one_sense,
    avg(one_type::integer) as one_type
from sampled
group by "sample"
order by "sample" desc;
