-- The sense-tagged corpus: SemCor, unless the build specifies another.
create table documents (
    document_id varchar, collection varchar, is_fully_tagged boolean, n_words integer
);
comment on table documents is 'One row per text of the corpus.';
comment on column documents.document_id is 'A text, such as br-a01.';
comment on column documents.collection is 'The subcorpus that it belongs to, such as brown1.';
comment on column documents.is_fully_tagged is 'False where only the verbs are tagged.';
comment on column documents.n_words is 'Its length in tokens, without punctuation.';

create table tokens (
    document_id varchar, position integer, sentence integer, form varchar, is_word boolean,
    tag varchar, lemma varchar, pos varchar, is_name boolean
);
comment on table tokens is 'One row per word or punctuation mark of the corpus.';
comment on column tokens.position is 'The index of a token in its text, from 1.';
comment on column tokens.sentence is 'The index of its sentence in the text, from 1.';
comment on column tokens.form is 'The token as written; collocations have underscores.';
comment on column tokens.is_word is 'False for punctuation.';
comment on column tokens.tag is 'The part-of-speech tag from the corpus.';
comment on column tokens.lemma is
'The lemma from the corpus. That of a name is a placeholder, such as group or person.';
comment on column tokens.pos is 'n, v, a or r by its first sense tag; NULL with no sense tag.';
comment on column tokens.is_name is 'True where the corpus marks a proper name.';

create table token_senses (
    document_id varchar, position integer, tag_number integer, sense_key varchar, synset_id varchar
);
comment on table token_senses is 'One row per sense tag of a token.';
comment on column token_senses.tag_number is '1 for the first tag of a token, and so on.';
comment on column token_senses.synset_id is 'The synset of the tag; NULL if the wordnet lacks it.';
