-- The columns of text_moments.sql for sources without counts per text.
-- One row per source and sense.
select
    source,
    lemma,
    sense_key,
    sum(n) as n,
    null::double as n_square,
    null::double as n_product,
    null::double as weighted,
    null::double as weighted_square,
    null::double as weighted_product,
    null::double as n_texts
from sense_counts
inner join senses using (sense_key)
where $source_filter and $lemma_filter and n > 0 and isfinite(n)
group by source, lemma, sense_key;
