-- How a word is used beyond its noun senses. One row per lemma, in any part of speech.
-- `desert` has one noun sense, but its verb senses disqualify it as an unambiguous control.
-- noun_share = (n_noun + 0.5) / (N + 0.5 k), for N occurrences in k parts of speech. This is the
-- additive smoothing of `meaning_shares`.
create or replace view lemma_usage as
with parts_of_speech as (
    select lemma, pos, count(distinct synset_id) as n_senses, coalesce(sum(n), 0) as n
    from senses
    left join counts_in_force using (sense_key)
    group by lemma, pos
)

select
    lemma,
    sum(n_senses)::bigint as n_senses_all_pos,
    round(sum(n))::bigint as n_tagged_all_pos,
    case
        when sum(n) > 0 then round(sum((n + 0.5) * (pos = 'n')::integer) / sum(n + 0.5), 6)
    end as noun_share
from parts_of_speech
group by lemma;

comment on view lemma_usage is 'One row per lemma, with its senses in all parts of speech.';
comment on column lemma_usage.n_senses_all_pos is 'Its senses in all parts of speech.';
comment on column lemma_usage.n_tagged_all_pos is
'Its occurrences in settings.frequency_source, in all parts of speech.';
comment on column lemma_usage.noun_share is
'The smoothed share of those occurrences that are nouns. NULL if there are none.';
