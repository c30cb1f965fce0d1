-- The shipped, model-labelled senses, meanings and words. These tables are empty unless the wordnet
-- is English and derives from Princeton's.
create table sense_labels (  -- noqa: PRS
    lemma varchar using compression uncompressed,
    sense_key varchar using compression uncompressed,
    entry tinyint, meaning tinyint, share double, is_known boolean, link varchar,
    parent_sense_key varchar, depth tinyint, strong_root_key varchar
);
comment on table sense_labels is 'One row per model-labelled sense of an ambiguous word.';
comment on column sense_labels.entry is 'The number of its dictionary entry within the word.';
comment on column sense_labels.meaning is 'The number of its meaning within the word.';
comment on column sense_labels.share is 'Its labelled share of the word''s uses, names aside.';
comment on column sense_labels.is_known is 'Whether most adults know it. NULL without a label.';
comment on column sense_labels.link is
'How the derived sense extends its parent: metaphor, metonymy, weak metaphor, weak metonymy, '
'conversion (to another part of speech), or unrelated (another meaning of the same entry).';
comment on column sense_labels.parent_sense_key is
'The sense that it extends. NULL at the head of an entry.';
comment on column sense_labels.depth is 'The number of links between it and the head of its entry.';
comment on column sense_labels.strong_root_key is
'Its highest ancestor that is reached without a weak or unrelated link.';

create table meaning_labels (
    lemma varchar, sense_key varchar, share double,
    label varchar, associates varchar[], examples varchar[], synset_id varchar
);
comment on table meaning_labels is 'One row per model-labelled meaning of a word that has several.';
comment on column meaning_labels.sense_key is 'The commonest sense of the meaning.';
comment on column meaning_labels.synset_id is 'The synset of sense_key.';
comment on column meaning_labels.label is
'One to three plain words that name the meaning. NULL if the word has only one, or no label.';
comment on column meaning_labels.associates is
'Three to five words that speakers associate with the meaning. NULL if few know the meaning.';
comment on column meaning_labels.examples is
'Two sentences in which only this meaning is possible. NULL if few know the meaning.';

create table word_labels (
    lemma varchar, unlisted_meaning varchar, is_offensive boolean, unlisted_share double,
    homonymy_rating double, n_passes tinyint, is_adjudicated boolean
);
comment on table word_labels is
'One row per model-labelled word: every ambiguous word, and the common words of one sense.';
comment on column word_labels.unlisted_meaning is
'A well-known, unrelated meaning that WordNet 3.0 lacks, or NULL.';
comment on column word_labels.is_offensive is
'Whether it is a slur or an obscenity, or has a rude meaning that readily comes to mind.';
comment on column word_labels.unlisted_share is 'The share of its uses that unlisted_meaning has.';
comment on column word_labels.homonymy_rating is
'From 0 to 9, how likely speakers are to know two unrelated meanings. NULL with one sense.';
comment on column word_labels.n_passes is 'How many times it was labelled independently.';
comment on column word_labels.is_adjudicated is
'Whether the passes grouped its senses differently, so that another labeller decided.';
