-- The basic type of each noun synset (Utt & Padó 2011, section 2.1). One row per typed synset.
-- The paper takes the "most specific" anchor. Here: of the anchors that dominate the synset, drop
-- those that dominate another; then take the nearest, the one with more ancestors, the first code.
-- A type named after a lexicographer file takes the synsets of that file that no anchor covers.
-- A non-anchor leaf inherits its only parent's type, so the type is computed once per branch.
create or replace view synset_types as
with active_anchors as materialized (
    select anchor_id, min(basic_type) as basic_type
    from anchor_synsets
    group by anchor_id
),

dominating as materialized (
    select branch_id, anchor_id, basic_type, distance, n_ancestors
    from branch_closure
    inner join active_anchors on branch_closure.ancestor_id = active_anchors.anchor_id
),

less_specific as (
    select dominating.branch_id, higher.anchor_id
    from dominating
    inner join dominating as higher on dominating.anchor_id = higher.branch_id
    where higher.distance > 0
),

inherited as (
    select distinct on (branch_id) branch_id, basic_type, anchor_id
    from dominating
    anti join less_specific using (branch_id, anchor_id)
    order by branch_id asc, distance asc, n_ancestors desc, basic_type asc, anchor_id asc
),

supersenses as (
    select synset_id, lexname
    from synsets
    where lexname in (
        select basic_type from basic_types
        where starts_with(basic_type, 'noun.')
    )
),

typed as (
    select
        synset_id,
        coalesce(direct.basic_type, inherited.basic_type, lexname) as basic_type,
        coalesce(direct.anchor_id, inherited.anchor_id) as anchor_id
    from noun_branches
    left join active_anchors as direct on noun_branches.synset_id = direct.anchor_id
    left join inherited using (branch_id)
    left join supersenses using (synset_id)
)

select synset_id, basic_type, anchor_id
from typed
where basic_type is not null;

comment on view synset_types is 'One row per noun synset, with its basic type.';
comment on column synset_types.anchor_id is
'The anchor that determines the type; NULL for supersenses.';
