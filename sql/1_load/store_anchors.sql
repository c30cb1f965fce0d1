-- Resolve the anchors by sense key, never by offset, and apply the user's edits to them.
create table resolved_anchors as
with requested_anchors as (
    select anchor from staged_anchors
    union
    select anchor from anchor_edits
    where is_added
),

candidates as (
    select anchor, sense_key, synset_id
    from requested_anchors
    inner join anchorable_senses on requested_anchors.anchor = anchorable_senses.sense_key
    union all
    select anchor, sense_key, synset_id
    from requested_anchors
    inner join anchorable_senses on requested_anchors.anchor = anchorable_senses.synset_id
)

select anchor, min(sense_key) as sense_key, min(synset_id) as synset_id
from candidates
group by anchor;

select
    error(
        'the wordnet''s noun hierarchy lacks ' || count(*) || ' of these anchors, such as '
        || array_to_string(list(anchor || ' (' || basic_type || ')' order by anchor)[:5], ', ')
        || '. Pass {anchors} with a file of valid anchors, or {anchors=supersenses}.'
    )
from staged_anchors
anti join resolved_anchors using (anchor)
where anchor is not null
having count(*) > 0;

select
    error(
        'you added the anchor ' || coalesce(anchor, 'NULL') || ', which is not a noun sense of '
        || 'this wordnet. Delete it from the table `anchors`, or discard your edits with {reset}.'
    )
from anchor_edits
anti join resolved_anchors using (anchor)
where is_added;

insert into lexicon.main.loaded_anchors
select distinct basic_type, name, sense_key, synset_id
from staged_anchors
left join resolved_anchors using (anchor)
order by basic_type, sense_key;

insert into lexicon.main.anchors
select basic_type, sense_key, synset_id
from lexicon.main.loaded_anchors
where
    sense_key is not null
    and (basic_type, sense_key) not in (
        select (basic_type, anchor) from anchor_edits
        where not is_added
    )
union
select basic_type, sense_key, synset_id
from anchor_edits
inner join resolved_anchors using (anchor)
where is_added
order by basic_type, sense_key;

insert into lexicon.main.basic_types
select basic_type, name
from staged_anchors
anti join type_edits using (basic_type)
union
select basic_type, name
from type_edits
where is_added
order by basic_type;
