-- The regular patterns, as meanings/patterns mines them. They depend on no setting and no anchor.
create table noun_shifts (
    lemma varchar, source_key varchar, derived_key varchar, source_id varchar, derived_id varchar,
    joined_at double, p_direct double, p_metaphor double
);
comment on table noun_shifts is
'One row per pair of a noun''s senses with a labelled metaphor or metonymy that is not weak, or '
'without labels and with a p_direct of 0.3 or more. '
'A lexicon that is not English has a row for every pair.';
comment on column noun_shifts.source_key is 'The sense that the other is taken to come from.';
comment on column noun_shifts.derived_key is 'The other sense.';
comment on column noun_shifts.source_id is 'The synset of source_key.';
comment on column noun_shifts.derived_id is 'The synset of derived_key.';

create table pattern_classes (
    pattern varchar, class_a varchar, class_b varchar, class_id_a varchar, class_id_b varchar,
    n_nouns_a bigint, n_nouns_b bigint, is_concrete boolean, strength double,
    pos_a varchar, pos_b varchar
);
comment on table pattern_classes is 'One row per regular pattern, as the build found it.';
comment on column pattern_classes.pattern is
'The unique name of a pattern, such as tree / wood or tool / use it.';
comment on column pattern_classes.class_a is
'The root synset of the larger class, such as tree.n.01, or of the noun class of a conversion.';
comment on column pattern_classes.class_b is
'The root synset of the other class. NULL for a conversion.';
comment on column pattern_classes.class_id_a is 'The synset_id of class_a.';
comment on column pattern_classes.class_id_b is 'The synset_id of class_b.';
comment on column pattern_classes.n_nouns_a is 'How many nouns have a sense in class_a.';
comment on column pattern_classes.n_nouns_b is 'How many nouns have a sense in class_b.';
comment on column pattern_classes.is_concrete is 'Whether either class is of physical things.';
comment on column pattern_classes.strength is
'How many more nouns show it than chance predicts, scaled by the size of the smaller class. '
'NULL for a conversion.';
comment on column pattern_classes.pos_a is 'The part of speech of the first sense: n.';
comment on column pattern_classes.pos_b is
'The part of speech of the second sense: n, or v for a conversion between noun and verb.';

create table pattern_pairs (
    pattern varchar, lemma varchar, sense_key_a varchar, sense_key_b varchar,
    synset_a varchar, synset_b varchar, joined_at double, p_direct double, p_metaphor double,
    pos_a varchar, pos_b varchar
);
comment on table pattern_pairs is
'One row per pattern and pair of senses that shows it. pattern_members selects one per word.';
comment on column pattern_pairs.sense_key_a is 'The sense in class_a.';
comment on column pattern_pairs.sense_key_b is 'The sense in class_b, or the verb sense.';
comment on column pattern_pairs.synset_a is 'The synset of sense_key_a.';
comment on column pattern_pairs.synset_b is 'The synset of sense_key_b.';
