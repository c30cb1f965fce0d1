-- The meanings of each word, and how its uses divide among them. One row per cluster.
create or replace view meanings as
select
    meaning_shares.lemma,
    "cluster",
    n_senses,
    round(n)::bigint as tag_count,
    meaning_shares.share,
    definition,
    origin,
    is_name,
    synset_id,
    is_offensive,
    share_low,
    share_high,
    frequency_source,
    entry,
    coalesce(override_label, label) as label,
    is_known,
    associates,
    meaning_labels.examples,
    case
        when meaning_shares.lemma in (select sense_overrides.lemma from sense_overrides)
            then 'override'
        when is_known is null then 'model'
        else 'labels'
    end as basis,
    n_raters
from meaning_shares
inner join synsets using (synset_id)
left join meaning_labels
    on meaning_shares.lemma = meaning_labels.lemma and label_sense_key = meaning_labels.sense_key
where meaning_shares.pos is null
order by lemma asc, is_name asc, share desc, tag_count desc, "cluster" asc;

comment on view meanings is
'One row per meaning of a word: a group of senses that speakers perceive as related.';
comment on column meanings.entry is 'The entry that it belongs to, as in homonym_clusters.';
comment on column meanings.is_known is
'Whether most adults know any of its senses. NULL without labels.';
comment on column meanings.examples is
'Two sentences in which only this meaning is possible. NULL if few know it, or without a label.';
comment on column meanings.basis is
'What grouped its senses: `override` if meaning_overrides labels a sense of the word, else the '
'shipped `labels`, or the statistical `model` if none has a label.';
comment on column meanings.label is
'Your label, or else one to three plain words. The only meaning of a word has no shipped label.';
comment on column meanings.n_senses is 'How many senses it has.';
comment on column meanings.tag_count is
'Its uses in the frequency_source.';
comment on column meanings.definition is 'The definition of its commonest sense.';
comment on column meanings.origin is
'The language and the etymon of its commonest sense that has them. NULL if none has.';
comment on column meanings.is_name is 'Whether its senses are proper names.';
comment on column meanings.synset_id is 'The synset of its commonest sense.';
