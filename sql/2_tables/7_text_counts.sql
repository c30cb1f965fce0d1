-- The counts of `tag --store` for each text, which `compare` needs to estimate their variance.
-- They are the tagger's own probabilities. Re-estimating the prior, as for `sense_counts`, would
-- make the texts of a source depend on each other. A build keeps every row.
create table text_counts (
    source varchar, lemma varchar, sense_key varchar, text_id integer, n double, n_word double
);
comment on table text_counts is
'One row per source of `tag --store`, sense and text that has it. It survives a rebuild.';
comment on column text_counts.source is 'The name of the source, as in sense_counts.';
comment on column text_counts.lemma is 'The word, in all its parts of speech.';
comment on column text_counts.sense_key is 'A sense, or `unlisted` for uses that no sense fits.';
comment on column text_counts.text_id is 'A serial number. No name or position of a text is kept.';
comment on column text_counts.n is 'Its expected uses in the text, with the tagger''s own prior.';
comment on column text_counts.n_word is 'The sum of n over the word''s senses in the text.';
