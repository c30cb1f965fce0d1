-- The links between each word's senses, as meanings/ computes them. They depend on no setting and
-- on no anchor. These tables are empty unless the lexicon is English.
create table sense_links (  -- noqa: PRS
    lemma varchar using compression uncompressed,
    synset_a varchar using compression uncompressed,
    synset_b varchar using compression uncompressed,
    relatedness double, joined_at double,
    pos varchar, across_pos boolean, two_verbs boolean,
    n_names tinyint, surname boolean, two_species boolean,
    shared_pointer boolean, shared_synonym boolean, shared_term boolean,
    n_heads tinyint, n_with_example tinyint, shortness double,
    is_covered boolean,
    gloss_similarity double, gloss_chain double, context_bridge double, context_nearest double,
    n_languages tinyint, n_languages_sharing tinyint, shared_translation double,
    in_dictionary boolean, same_origin double, same_origin_apart double, related_origins double,
    other_origins double, other_origins_across_pos double, unstated_origin double,
    entry_similarity double, entry_mentions_word double,
    log_word_tags double,
    p_direct double, p_metaphor double, derived_synset varchar,
    same_entry boolean, same_meaning boolean, link varchar
);
comment on table sense_links is
'One row per pair of senses of a word: how related they are, and the evidence.';
comment on column sense_links.synset_a is 'The first synset of the pair, in the order of ids.';
comment on column sense_links.synset_b is 'The second synset of the pair.';
comment on column sense_links.relatedness is 'The probability that the two are one meaning.';
comment on column sense_links.joined_at is
'The highest link_threshold at which they are in one cluster. NULL if just one is a proper name.';
comment on column sense_links.pos is 'The part of speech of both senses; NULL if they differ.';
comment on column sense_links.across_pos is 'They differ in their part of speech.';
comment on column sense_links.two_verbs is 'Both are verbs.';
comment on column sense_links.n_names is 'How many of the two are proper names.';
comment on column sense_links.surname is 'One of them is the last word of a person''s name.';
comment on column sense_links.two_species is 'Both are animals, or both are plants.';
comment on column sense_links.shared_pointer is 'One points to the other, or both to one synset.';
comment on column sense_links.shared_synonym is 'Another word has both senses too.';
comment on column sense_links.shared_term is
'Their definitions share a content word, besides the word itself.';
comment on column sense_links.n_heads is 'How many of the two synsets are named after the word.';
comment on column sense_links.n_with_example is 'How many of the two have an example sentence.';
comment on column sense_links.shortness is
'One over the length of the word. Short words are the likeliest to coincide.';
comment on column sense_links.is_covered is
'Whether the shipped evidence has this pair. If not, the columns that come from it are NULL.';
comment on column sense_links.gloss_similarity is
'The cosine of their glosses, each without the word itself and with its neighbours mixed in.';
comment on column sense_links.gloss_chain is
'The weakest cosine on the best chain of the word''s glosses that leads from one to the other.';
comment on column sense_links.context_bridge is
'The cosine of their synsets, each with its neighbours: directly, or by way of a third sense.';
comment on column sense_links.context_nearest is
'Each of the two has a cosine with the nearest other synset of the word. This is the lower one.';
comment on column sense_links.n_languages is 'How many of 13 languages have words for both.';
comment on column sense_links.n_languages_sharing is
'How many languages have one word or stem for both senses. Loans from English do not count.';
comment on column sense_links.shared_translation is 'n_languages_sharing / (n_languages + 1).';
comment on column sense_links.in_dictionary is 'Whether Webster''s dictionary has the word.';
comment on column sense_links.same_origin is
'The probability that Webster has both in one entry, or in entries that continue one another.';
comment on column sense_links.same_origin_apart is
'The probability that they have one origin, but separate entries of one part of speech.';
comment on column sense_links.related_origins is
'The probability that they come from two related etymologies of one part of speech.';
comment on column sense_links.other_origins is
'The probability that they come from two unrelated etymologies of one part of speech.';
comment on column sense_links.other_origins_across_pos is
'The probability that they come from unrelated etymologies of two parts of speech.';
comment on column sense_links.unstated_origin is
'The probability that they are in unconnected entries, one of which has no etymology.';
comment on column sense_links.entry_similarity is
'The cosine of the two definitions of Webster''s that are nearest to the senses.';
comment on column sense_links.entry_mentions_word is
'The probability that Webster defines either sense by the word itself, as in "gentle as a lamb".';
comment on column sense_links.log_word_tags is
'The logarithm of 1 + the tagged uses of the word in WordNet 3.0.';
comment on column sense_links.p_direct is
'The probability that one sense comes directly from the other. For two nouns, and labelled links.';
comment on column sense_links.p_metaphor is
'The probability that a link between them is a metaphor, and not a metonymy. For two nouns, and '
'labelled metaphors and metonymies.';
comment on column sense_links.derived_synset is
'The synset that may come from the other: the deeper one in the labelled tree, else the later one.';
comment on column sense_links.same_entry is
'Whether the labels put them in one entry. NULL unless both senses are labelled.';
comment on column sense_links.same_meaning is
'Whether the labels put them in one meaning. NULL unless both senses are labelled.';

create table word_probabilities (  -- noqa: PRS
    lemma varchar using compression uncompressed,
    pos varchar, p_homonymous double, p_homonymous_with_names double, p_known_homonym double
);
comment on table word_probabilities is
'One row per word, and per part of speech of it, with two senses or more. homonymy adds to it.';
comment on column word_probabilities.pos is 'A part of speech, or NULL for the whole word.';
comment on column word_probabilities.p_homonymous is
'The probability that it has two meanings or more, besides any proper names.';
comment on column word_probabilities.p_homonymous_with_names is
'The probability that it has two meanings or more, if an unrelated proper name counts as one.';
comment on column word_probabilities.p_known_homonym is
'The probability that ordinary speakers know two unrelated meanings of it.';

create table sense_origins (  -- noqa: PRS
    lemma varchar using compression uncompressed,
    sense_key varchar, language varchar, etymon varchar
);
comment on table sense_origins is
'One row per sense of an ambiguous word whose origin in Webster''s dictionary is 90% sure.';
comment on column sense_origins.language is 'The language that it comes from, such as Latin.';
comment on column sense_origins.etymon is 'The word that it comes from, such as penna.';

create table homographs (lemma varchar);
comment on table homographs is
'One row per word to which Webster''s dictionary gives several entries in one part of speech. '
'The entries of a verb count only if their origins are unrelated.';

create table offensive_synsets (synset_id varchar, marked_by varchar);
comment on table offensive_synsets is
'One row per synset whose words the wordnet marks as slurs, obscene or disparaging.';
comment on column offensive_synsets.marked_by is
'What marks it: a usage `label`, its `gloss`, or a `word` that is marked in its other senses.';

create table link_weights (model varchar, term varchar, weight double);
comment on table link_weights is 'One row per weight of the logistic models behind the links.';
comment on column link_weights.model is
'`link` gives relatedness, and `link_from_wordnet` does so for pairs that are not covered. '
'`word` gives p_homonymous, and `known` gives p_known_homonym. '
'`direct` and `metaphor` give p_direct and p_metaphor. '
'A model `_with_labels` combines the model of that name with the labels.';
comment on column link_weights.term is
'The intercept, a piece of evidence, or the product of two, as in same_origin:shortness.';
comment on column link_weights.weight is 'What one unit of it adds to the log odds.';
