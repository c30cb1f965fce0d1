-- The words that show each pattern, each with its pair of senses that has the highest p_direct.
-- One row per pattern and word. The two senses are one meaning, by an override or else at
-- `settings.link_threshold`.
create or replace view pattern_members as
with pairs as (
    select *, least(synset_a, synset_b) as first_id, greatest(synset_a, synset_b) as second_id
    from pattern_pairs
),

overrides as (
    select lemma, synset_a as first_id, synset_b as second_id, is_one_meaning
    from overridden_links
)

select
    pattern,
    lemma,
    sense_key_a,
    sense_key_b,
    synset_a,
    synset_b,
    p_direct,
    p_metaphor,
    pos_a,
    pos_b
from pairs
left join overrides using (lemma, first_id, second_id)
where coalesce(is_one_meaning, joined_at >= (select link_threshold from settings))
qualify
    row_number() over (
        partition by lemma, pattern order by p_direct desc, sense_key_a asc, sense_key_b asc
    ) = 1
order by lemma, pattern;

comment on view pattern_members is 'One row per pattern and word, with the senses that show it.';
comment on column pattern_members.synset_a is 'The synset of sense_key_a.';
comment on column pattern_members.synset_b is 'The synset of sense_key_b.';
