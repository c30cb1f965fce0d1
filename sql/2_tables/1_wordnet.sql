-- The wordnet, in all parts of speech. No table declares a key, since a user's foreign key would
-- block a rebuild: the build validates uniqueness instead.
-- A column without a comment inherits that of the first column with the same name, in any file.
-- In all files, the keys by which a word is looked up are uncompressed. That makes their scans
-- several times faster.
create table synsets (  -- noqa: PRS
    synset_id varchar using compression uncompressed,
    name varchar, pos varchar, lexname varchar, definition varchar, examples varchar[],
    ili varchar
);
comment on table synsets is 'One row per synset, in any part of speech.';
comment on column synsets.synset_id is
'A synset, such as 02084071-n. The same id means different things in different wordnets.';
comment on column synsets.name is 'The name that NLTK gives it, such as dog.n.01.';
comment on column synsets.pos is 'Part of speech: n, v, a (satellites included) or r.';
comment on column synsets.lexname is 'Lexicographer file (supersense), such as noun.animal.';
comment on column synsets.definition is 'The gloss, without its examples.';
comment on column synsets.examples is 'The example sentences of the gloss.';
comment on column synsets.ili is
'Interlingual identifier, such as i35545, for joins across wordnets. NULL where unknown.';

create table senses (  -- noqa: PRS
    sense_key varchar using compression uncompressed,
    lemma varchar using compression uncompressed,
    written_form varchar,
    pos varchar using compression uncompressed,
    synset_id varchar using compression uncompressed,
    sense_number integer, tag_count integer, is_name boolean
);
comment on table senses is 'One row per sense key: a lemma in a synset.';
comment on column senses.sense_key is
'A sense, such as dog%1:05:00::, stable across wordnets. Generated if the lexicon has none.';
comment on column senses.lemma is 'A word in lower case, with underscores for spaces.';
comment on column senses.written_form is 'The word as written, with its capitals and spaces.';
comment on column senses.sense_number is 'Its rank among the senses of the lemma, from 1.';
comment on column senses.tag_count is
'Tagged occurrences, from the wordnet or else the corpus. NULL if neither has any counts.';
comment on column senses.is_name is 'True for an instance, or a sense that is always capitalized.';

create table relations (
    source_id varchar, relation varchar, target_id varchar,
    source_lemma varchar, target_lemma varchar
);
comment on table relations is 'One row per pointer between two synsets, or between two words.';
comment on column relations.source_id is 'The source synset of the pointer.';
comment on column relations.relation is
'What the target is to the source: hypernym, instance_hypernym, part_meronym, derivation...';
comment on column relations.target_id is 'The target synset of the pointer.';
comment on column relations.source_lemma is 'The source lemma of a lexical pointer, else NULL.';
comment on column relations.target_lemma is 'The target lemma of a lexical pointer, else NULL.';

create table hypernym_closure (synset_id varchar, ancestor_id varchar, distance integer);
comment on table hypernym_closure is
'One row per synset and ancestor, itself included, by hypernym and instance links.';
comment on column hypernym_closure.ancestor_id is 'The synset itself, or a transitive hypernym.';
comment on column hypernym_closure.distance is 'Edges on the shortest path; 0 to itself.';

create table inflections (form varchar, pos varchar, lemma varchar);
comment on table inflections is 'One row per irregular form and lemma, such as geese and goose.';
comment on column inflections.form is 'The inflected form, normalized like a lemma.';

-- The noun hierarchy without its leaves: a fifth of the closure, and all that basic types need.
create table noun_branches (synset_id varchar, branch_id varchar);
comment on table noun_branches is
'One row per noun synset, with its branch. With branch_closure, it speeds up synset_types.';
comment on column noun_branches.branch_id is
'The synset itself or, for a leaf with one parent, that parent.';

create table branch_closure (
    branch_id varchar, ancestor_id varchar, distance integer, n_ancestors integer
);
comment on table branch_closure is 'The rows of hypernym_closure for branches only.';
comment on column branch_closure.n_ancestors is 'The number of ancestors of ancestor_id.';
