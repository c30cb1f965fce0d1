-- The in-memory staging tables, which every loader fills regardless of its source format.
create table staged_synsets (
    synset_id varchar, pos varchar, is_satellite boolean, lexname varchar,
    definition varchar, examples varchar[], first_lemma varchar, ili varchar
);

create table staged_senses (
    sense_key varchar, lemma varchar, written_form varchar, pos varchar, synset_id varchar,
    sense_number integer, tag_count integer, is_capitalised boolean
);

create table staged_relations (
    source_id varchar, relation varchar, target_id varchar,
    source_lemma varchar, target_lemma varchar
);

-- The hypernym edges that were inferred from hyponym pointers.
create table inferred_hypernyms (source_id varchar, target_id varchar);

-- The defects of the wordnet that do not stop the build.
create table load_warnings (message varchar);

-- An aggregate: a message with the number of items that have `problem`, and one example.
create macro format_warning(problem, item) as
'some ' || problem || ' (' || count(*) || ', such as ' || min(item) || ').';

create table staged_inflections (form varchar, pos varchar, lemma varchar);

create table staged_documents (
    document_id varchar, collection varchar, is_fully_tagged boolean, n_words integer
);

-- `sense_keys` are a token's tags, in order, separated by tabs.
create table staged_tokens (
    document_id varchar, position integer, sentence integer, form varchar, is_word boolean,
    tag varchar, lemma varchar, is_name boolean, sense_keys varchar
);

-- `anchor` is a sense key or, for a wordnet without them, a synset id.
create table staged_anchors (basic_type varchar, name varchar, anchor varchar);

-- The user's edits to the file that is being rebuilt.
create table anchor_edits (is_added boolean, basic_type varchar, anchor varchar);

create table type_edits (is_added boolean, basic_type varchar, name varchar);

-- The part of speech that a sense key encodes.
create macro extract_pos(sense_key) as
case substr(sense_key, strpos(sense_key, '%') + 1, 1)
    when '1' then 'n' when '2' then 'v' when '3' then 'a' when '4' then 'r' when '5' then 'a'
end;

-- The counts and ratings that the user stored.
create table user_ratings (
    source varchar,
    lemma varchar,
    sense_key varchar,
    share double,
    n double,
    n_raters integer,
    effective_n double
);
create table user_counts (source varchar, sense_key varchar, n double);
create table user_text_counts (
    source varchar, lemma varchar, sense_key varchar, text_id integer, n double, n_word double
);
