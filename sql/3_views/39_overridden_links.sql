-- The pairs of senses that an override decides, at any `link_threshold`. One row per row of
-- `sense_links` in which the user labelled either sense.
-- 0.77 is the default threshold, at which the stored probabilities describe the meanings.
create or replace view overridden_links as
with labels as (
    select
        lemma,
        map(list(synset_id), list(lower(override_label))) as label_by_synset,
        list(synset_id) filter (where is_explicit) as explicit_synsets
    from overridden_senses
    group by lemma
)

select
    lemma,
    synset_a,
    synset_b,
    n_names,
    (label_by_synset[synset_a] = label_by_synset[synset_b]) is true as is_one_meaning,
    is_one_meaning != ((joined_at >= 0.77) is true) as is_regrouped
from sense_links
inner join labels using (lemma)
where list_has_any(explicit_synsets, [synset_a, synset_b])
offset 0;  -- noqa: AM09

comment on view overridden_links is 'One row per pair of senses of which you labelled one or both.';
comment on column overridden_links.is_one_meaning is 'Whether the two senses have one label.';
comment on column overridden_links.is_regrouped is
'Whether is_one_meaning differs from the shipped grouping, at the default link_threshold.';
