-- The settings that the views follow, and what the file remembers of its build.
create table settings (
    cutoff integer, include_names boolean, link_threshold double, frequency_source varchar
);
comment on table settings is 'One row of options, which the views reflect at once. Editable.';
comment on column settings.cutoff is 'N: the pairs in the N most frequent bins are polysemous.';
comment on column settings.include_names is
'Whether the paper''s model counts proper names. True, as in the paper. Meanings ignore it.';
comment on column settings.link_threshold is
'How related senses must be to form one meaning. 0.77 gives the labelled meanings, 0.5 the '
'entries, and higher values split meanings.';
comment on column settings.frequency_source is
'Which source in sense_counts or sense_ratings is used for shares, dominance and entropy.';

create table sources (
    role varchar, name varchar, version varchar, checksum varchar, licence varchar, citation varchar
);
comment on table sources is 'One row per input of the build.';
comment on column sources.role is
'What it gave: wordnet, language, anchors, corpus, evidence, counts, labels or weights.';
comment on column sources.name is 'Its name.';
comment on column sources.version is 'Its version, where it states one.';
comment on column sources.checksum is 'SHA-256 of the files that were read, unpacked.';
comment on column sources.licence is 'Its terms of use, where they are known.';
comment on column sources.citation is 'Whom to credit.';

create table metadata (key varchar, value varchar);
comment on table metadata is
'One row per fact about the file: its format version, and the options that a build repeats.';
comment on column metadata.key is 'The name of the fact.';
comment on column metadata.value is 'Its value.';

create table product_objects (name varchar, kind varchar, description varchar, columns varchar[]);
comment on table product_objects is
'One row per table or view that the build made. A rebuild replaces these and nothing else.';
comment on column product_objects.name is 'Its name.';
comment on column product_objects.kind is 'table or view.';
comment on column product_objects.description is 'Its comment.';
comment on column product_objects.columns is 'The names of its columns.';
