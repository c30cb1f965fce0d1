-- The labels of an overridden word. One row per word and synset that has one.
-- A sense has the user's label, or else the label that it has without overrides: that of the
-- commonest labelled meaning that it is joined to. So an override can name a shipped meaning.
create or replace view overridden_senses as
with explicit_labels as materialized (
    select lemma, synset_id, label from sense_overrides
),

candidates as (
    select lemma, synset_id, label, true as is_explicit, 1 as share
    from explicit_labels
    union all
    select
        lemma,
        unnest(case when joined_at >= link_threshold then [synset_a, synset_b] else [synset_id] end)
            as synset_id,
        label,
        false as is_explicit,
        share
    from sense_links
    inner join meaning_labels using (lemma)
    semi join explicit_labels using (lemma)
    cross join settings
    where synset_id in (synset_a, synset_b)
)

select
    lemma,
    synset_id,
    max_by(label, (is_explicit, share, label)) as override_label,
    bool_or(is_explicit) as is_explicit
from candidates
group by lemma, synset_id
offset 0;  -- noqa: AM09

comment on view overridden_senses is 'One row per overridden word and synset that has a label.';
comment on column overridden_senses.override_label is
'In an overridden word, your label or else the shipped one. NULL in other words.';
comment on column overridden_senses.is_explicit is 'Whether the label is from meaning_overrides.';
