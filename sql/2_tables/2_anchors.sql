-- The basic types and their anchors. Both are editable: the views reflect an edit at once, and a
-- rebuild preserves it.
create table basic_types (basic_type varchar, name varchar);
comment on table basic_types is
'One row per basic type: by default the 39 of CoreLex (Buitelaar 1998). Editable.';
comment on column basic_types.basic_type is 'The code of a basic type, such as anm or fod.';
comment on column basic_types.name is 'The descriptive name of the type.';

create table anchors (basic_type varchar, sense_key varchar, synset_id varchar);
comment on table anchors is
'One row per anchor: a synset whose hyponyms inherit its type. Editable.';

create table loaded_anchors (
    basic_type varchar, name varchar, sense_key varchar, synset_id varchar
);
comment on table loaded_anchors is
'The anchors as they were loaded. A rebuild compares `anchors` with them to find your edits.';
comment on column loaded_anchors.name is 'The descriptive name of the type.';
