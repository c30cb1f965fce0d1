-- How often each sense is used. The build fills the sources that it knows, and keeps all others.
create table sense_counts (  -- noqa: PRS
    source varchar using compression uncompressed,
    sense_key varchar using compression uncompressed,
    n double
);
comment on table sense_counts is
'One row per source of counts and sense that occurs in it. Your own sources survive a rebuild.';
comment on column sense_counts.source is
'general, semcor, wordnet, corpus, or a name that you gave to `tag --store`.';
comment on column sense_counts.n is
'How many uses it has there. From the tagger this is an expected value, and so a fraction.';

-- People's ratings, as `polysemy ratings` stores them. A build keeps every row.
create table sense_ratings (
    source varchar,
    lemma varchar,
    sense_key varchar,
    share double,
    n double,
    n_raters integer,
    effective_n double
);
comment on table sense_ratings is
'One row per source of ratings and sense of a rated word, names aside. It survives a rebuild.';
comment on column sense_ratings.source is 'The name that you gave to `ratings --store`.';
comment on column sense_ratings.share is 'Its part of the mean share that raters gave its meaning.';
comment on column sense_ratings.n is 'Its share of the word''s corpus frequency, or of one use.';
comment on column sense_ratings.n_raters is
'How many people rated the word. NULL if it is not rated, or the ratings do not say.';
comment on column sense_ratings.effective_n is 'The sample size of the word''s intervals.';
