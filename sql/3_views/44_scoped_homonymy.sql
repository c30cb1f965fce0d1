-- The measures of `homonymy` and `homonymy_by_pos`. One row per word, whose `pos` is NULL, and one
-- per word and part of speech, if it has two senses or more.
-- The user's judgement is certain: if an override regroups a word, its probabilities are 0 or 1, by
-- the number of its meanings. An override that only renames meanings keeps the estimates.
create or replace view scoped_homonymy as
with overridden_words as (
    select
        lemma,
        bool_or(is_regrouped and n_names = 0) as is_regrouped,
        bool_or(is_regrouped) as is_regrouped_with_names
    from overridden_links
    group by lemma
)

select
    word_balance.*,
    case when is_regrouped then (n_clusters > 1)::double else estimates.p_homonymous end
        as p_homonymous,
    case
        when is_regrouped then (n_clusters_with_names > 1)::double
        when is_regrouped_with_names
            then greatest((n_clusters_with_names > 1)::double, estimates.p_homonymous)
        else estimates.p_homonymous_with_names
    end as p_homonymous_with_names,
    case
        when is_regrouped then (coalesce(n_known_meanings, n_clusters) > 1)::double
        else estimates.p_known_homonym
    end as p_known_homonym,
    is_regrouped is not null as is_overridden
from word_balance
inner join word_probabilities as estimates
    on word_balance.lemma = estimates.lemma and word_balance.pos is not distinct from estimates.pos
left join overridden_words on word_balance.lemma = overridden_words.lemma;

comment on view scoped_homonymy is
'One row per word, and per part of speech of it, with two senses or more: all its measures.';
comment on column scoped_homonymy.pos is 'A part of speech, or NULL for the whole word.';
comment on column scoped_homonymy.is_overridden is
'Whether meaning_overrides labels a sense of the word.';
