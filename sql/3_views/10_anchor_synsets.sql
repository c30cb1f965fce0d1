-- The synset that each row of `anchors` resolves to. One row per type and anchor synset.
-- An edit may set the sense key, the synset or both. If the two then disagree, the one that
-- the user changed takes precedence.
create or replace view anchor_synsets as
with anchor_keys as (
    select sense_key
    from anchors
    where
        synset_id is null
        or sense_key not in (select coalesce(loaded_anchors.sense_key, '') from loaded_anchors)
),

key_synsets as (
    select sense_key, synset_id
    from senses
    semi join anchor_keys using (sense_key)
)

select distinct basic_type, coalesce(key_synsets.synset_id, anchors.synset_id) as anchor_id
from anchors
left join key_synsets using (sense_key);

comment on view anchor_synsets is
'One row per active anchor, whether an edit specified it by sense key or by synset.';
comment on column anchor_synsets.anchor_id is 'The synset of an anchor.';
