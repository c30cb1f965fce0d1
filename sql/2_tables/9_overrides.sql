-- The user's corrections of the meanings. A build creates this table once, and never drops it.
create table if not exists meaning_overrides (sense_key varchar primary key, label varchar);
comment on table meaning_overrides is
'One row per sense that you labelled. Yours to edit: the views follow it, and a rebuild keeps it.';
comment on column meaning_overrides.label is
'The senses of a word that have one label, ignoring case and extra whitespace, are one meaning.';
