-- The senses of each meaning, as a tree. One row per sense of an English lexicon.
-- The parent of a sense is its labelled parent. Without one, it is the likeliest of the senses of
-- its meaning that it may come from. The kind of such a link is named only where that is right four
-- times in five.
create or replace view sense_trees as
with word_senses as materialized (
    select lemma, pos, sense_number, sense_key, synset_id from senses
),

parents as (
    select
        lemma,
        derived_synset as synset_id,
        case when derived_synset = synset_a then synset_b else synset_a end as parent_synset_id,
        case
            when link = 'unrelated' then null
            when link is not null then replace(link, 'weak ', '')
            when p_metaphor >= 0.75 then 'metaphor'
            when p_metaphor <= 0.25 then 'metonymy'
        end as kind,
        p_direct,
        p_metaphor
    from sense_links
    left join overridden_links using (lemma, synset_a, synset_b)
    where coalesce(is_one_meaning, joined_at >= (select link_threshold from settings))
    qualify
        row_number() over (
            partition by lemma, derived_synset
            order by link is null asc, p_direct desc, relatedness desc, parent_synset_id asc
        ) = 1
),

parent_keys as (
    select lemma, synset_id as parent_synset_id, min(sense_key) as parent_sense_key
    from word_senses
    group by lemma, synset_id
)

select
    lemma,
    sense_key,
    parent_sense_key,
    kind,
    p_metaphor,
    p_direct,
    synset_id,
    parent_synset_id,
    pos
from word_senses
left join parents using (lemma, synset_id)
left join parent_keys using (lemma, parent_synset_id)
where (
    select value from metadata
    where key = 'lexicon_language'
) = 'eng'
order by lemma, strpos('nvar', pos), sense_number, sense_key;

comment on view sense_trees is 'One row per sense, with the sense that it comes from.';
comment on column sense_trees.parent_sense_key is
'The sense of the same meaning that it comes from. NULL at the head of a meaning.';
comment on column sense_trees.kind is
'metaphor, metonymy, or conversion to another part of speech. For a link without a label, it is '
'NULL unless p_metaphor is 0.75 or more, or 0.25 or less.';
comment on column sense_trees.parent_synset_id is 'The synset of parent_sense_key.';
