-- `homonymy` within one part of speech: *bear* is a homonym, but hardly so as a noun or as a verb.
-- One row per word and part of speech with two senses or more. The meanings are the word's own.
create or replace view homonymy_by_pos as
select
    lemma,
    pos,
    n_clusters,
    p_homonymous,
    p_homonymous_with_names,
    dominance,
    n_tagged,
    p_known_homonym,
    dominance_low,
    dominance_high,
    entropy,
    entropy_low,
    entropy_high,
    frequency_source,
    n_entries,
    n_known_meanings,
    is_overridden
from scoped_homonymy
where pos is not null
order by lemma, strpos('nvar', pos);

comment on view homonymy_by_pos is
'One row per word and part of speech in which it has two senses or more.';
