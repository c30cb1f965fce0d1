-- Coarse sense labels, for disambiguation. One row per sense and scheme that labels it.
-- Only nouns have types.
create or replace view sense_inventory as
select sense_key, 'type' as scheme, basic_type as label
from noun_senses
where basic_type is not null
union all
select sense_key, 'supersense' as scheme, lexname as label
from senses
inner join synsets using (synset_id)
where lexname is not null
union all
select sense_key, 'cluster' as scheme, "cluster" as label
from homonym_clusters;

comment on view sense_inventory is 'One row per sense and scheme of coarse labels.';
comment on column sense_inventory.scheme is 'type, supersense or cluster.';
comment on column sense_inventory.label is 'The label of the sense in that scheme.';
