-- The table `tagged` has the tagger's probability of each sense. `share` normalizes it within the
-- lemma and part of speech, and `log_tagger` compares that with the uniform share 1 / n_senses.
insert into evidence
with shares as (
    select "row", n_senses, p / sum(p) over (partition by synset_id, position, lemma, pos) as share
    from candidates
    inner join tagged using (synset_id, position, lemma, pos, sense_key)
)

select
    "row",
    unnest(['tagger', 'log_tagger']) as feature,
    unnest([share, ln(share * n_senses + 0.01)]) as value
from shares;
