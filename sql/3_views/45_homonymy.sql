-- Whether a word is one word or several. One row per word with two senses or more.
-- Proper names count only in `p_homonymous_with_names`.
create or replace view homonymy as
select
    lemma,
    n_clusters,
    p_homonymous,
    p_homonymous_with_names,
    dominance,
    entropy,
    n_tagged,
    p_known_homonym,
    dominance_low,
    dominance_high,
    entropy_low,
    entropy_high,
    frequency_source,
    n_entries,
    n_known_meanings,
    is_overridden
from scoped_homonymy
where pos is null
order by lemma;

comment on view homonymy is 'One row per word with two senses or more: is it one word or several?';
