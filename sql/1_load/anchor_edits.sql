-- Stage the user's edits to `anchors` and `basic_types`, before those tables are replaced.
-- Anchors are compared by synset, and stored by sense key, which is stable across wordnets.
insert into memory.main.anchor_edits
with added_anchors as (
    select basic_type, anchor_id from anchor_synsets
    except
    select basic_type, synset_id from loaded_anchors
),

known_keys as (
    select synset_id, sense_key, 0 as preference from loaded_anchors
    union all
    select
        synset_id,
        sense_key,
        if(sense_key in (select anchors.sense_key from anchors), -1, 1) as preference
    from senses
)

select
    true as is_added,
    basic_type,
    coalesce(min_by(sense_key, (preference, sense_key)), anchor_id) as sense_key
from added_anchors
left join known_keys on added_anchors.anchor_id = known_keys.synset_id
where anchor_id is not null
group by basic_type, anchor_id
union all
-- An unknown sense key is staged too, so that the build reports it.
select true as is_added, basic_type, sense_key
from anchors
anti join senses using (sense_key)
where synset_id is null
union all
select false as is_added, basic_type, sense_key
from loaded_anchors
where
    sense_key is not null
    and (basic_type, synset_id) not in (
        select (basic_type, anchor_id) from anchor_synsets
        where anchor_id is not null
    );

insert into memory.main.type_edits
(
    select true as is_added, basic_type, name from basic_types
    except
    select true as is_added, basic_type, name from loaded_anchors
)
union all
(
    select false as is_added, basic_type, name from loaded_anchors
    except
    select false as is_added, basic_type, name from basic_types
);
