-- The columns of the files in data/labels. docs/labels.md describes them.
create or replace temp table labelled_senses (
    sense_key varchar not null, entry tinyint not null, meaning tinyint not null,
    share double not null, is_known boolean not null, link varchar, parent_sense_key varchar
);

create or replace temp table labelled_meanings (
    sense_key varchar not null, label varchar not null,
    associates varchar, example_1 varchar, example_2 varchar
);

create or replace temp table labelled_words (
    lemma varchar not null, homonymy_rating double, is_offensive boolean not null,
    unlisted_meaning varchar, unlisted_share double,
    n_passes tinyint not null, is_adjudicated boolean not null
);
