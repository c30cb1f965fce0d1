-- All the evidence on whether two senses are one meaning. One row per pair of a word's senses.
-- The wordnet gives the plain facts, `sense_labels` the labels, and the table `shipped_pairs` the
-- rest. The columns from these two are NULL for a pair that they lack.
-- sql/2_tables/6_links.sql says what each column means.
with synonyms as materialized (
    select ambiguous_senses.lemma, synset_id, other.lemma as synonym
    from ambiguous_senses
    inner join senses as other using (synset_id)
    where other.lemma != ambiguous_senses.lemma
),

terms as (
    select lemma, synset_id, unnest(extract_stems(lower(definition))) as term
    from ambiguous_senses
    inner join synsets using (synset_id)
),

-- The features that two senses may share. Each sense counts as pointing to itself.
traits as materialized (
    select lemma, synset_id, 'synonym' as kind, synonym as trait from synonyms
    union all
    select lemma, synset_id, 'term' as kind, term as trait from terms
    where
        length(term) > 3 and not starts_with(lemma, term)
        -- Stop words. A term is the first five letters of a word.
        and term not in (
            'being', 'espec', 'from', 'havin', 'into', 'other', 'someo', 'somet', 'that', 'used',
            'usual', 'which', 'with'
        )
    union all
    select lemma, synset_id, 'pointer' as kind, synset_id as trait from ambiguous_senses
    union all
    select lemma, synset_id, 'pointer' as kind, target_id as trait
    from ambiguous_senses
    inner join relations on ambiguous_senses.synset_id = relations.source_id
),

shared_traits as (
    select
        lemma,
        a.synset_id as synset_a,
        b.synset_id as synset_b,
        bool_or(kind = 'synonym') as has_synonym,
        bool_or(kind = 'term') as has_term,
        bool_or(kind = 'pointer') as has_pointer
    from traits as a
    inner join traits as b using (lemma, kind, trait)
    where a.synset_id < b.synset_id
    group by lemma, synset_a, synset_b
),

-- For example `Bell`, in a synset with `Alexander Graham Bell`.
last_words as (
    select distinct lemma, synset_id, true as ends_synonym
    from synonyms
    where ends_with(synonym, '_' || lemma)
),

ratings as (
    select lemma, homonymy_rating from word_labels
),

sense_features as materialized (
    select
        ambiguous_senses.*,
        case when lexname in ('noun.animal', 'noun.plant') then lexname end as kingdom,
        coalesce(is_name and lexname = 'noun.person' and ends_synonym, false) as is_surname,
        starts_with(name, lemma || '.') as heads_synset,
        coalesce(len(examples), 0) > 0 as has_example,
        sense_labels.* exclude (lemma, sense_key),
        -- A sense can derive only from one that precedes it in this order.
        1000000 * coalesce(depth, 1000) + word_position as tree_position
    from ambiguous_senses
    inner join synsets using (synset_id)
    left join last_words using (lemma, synset_id)
    left join sense_labels using (lemma, sense_key)
),

pairs as (
    select
        a.lemma,
        a.synset_id as synset_a,
        b.synset_id as synset_b,
        least(a.sense_key, b.sense_key) as sense_key_a,
        greatest(a.sense_key, b.sense_key) as sense_key_b,
        if(a.word_position > b.word_position, a.synset_id, b.synset_id) as later_synset,
        if(a.tree_position > b.tree_position, a.synset_id, b.synset_id) as derived_synset,
        case when a.pos = b.pos then a.pos end as pos,
        a.pos != b.pos as across_pos,
        a.pos = 'v' and b.pos = 'v' as two_verbs,
        a.is_name::tinyint + b.is_name::tinyint as n_names,
        a.is_surname or b.is_surname as surname,
        coalesce(a.kingdom = b.kingdom, false) as two_species,
        a.heads_synset::tinyint + b.heads_synset::tinyint as n_heads,
        a.has_example::tinyint + b.has_example::tinyint as n_with_example,
        1 / length(a.lemma) as shortness,
        a.entry = b.entry as same_entry,
        a.meaning = b.meaning as same_meaning,
        a.is_known and b.is_known as are_known,
        a.strong_root_key = b.strong_root_key as is_strongly_linked,
        case
            when a.parent_sense_key = b.sense_key then a.link
            when b.parent_sense_key = a.sense_key then b.link
        end as link
    from sense_features as a
    inner join sense_features as b on a.lemma = b.lemma and a.synset_id < b.synset_id
)

select
    * exclude (sense_key_a, sense_key_b, has_synonym, has_term, has_pointer),
    coalesce(has_synonym, false) as shared_synonym,
    coalesce(has_term, false) as shared_term,
    coalesce(has_pointer, false) as shared_pointer,
    case when same_entry is not null then coalesce(link != 'unrelated', false) end
        as is_labelled_link,
    case when link like '%metaphor' then true when link like '%metonymy' then false end
        as is_labelled_metaphor,
    gloss_similarity is not null as is_covered,
    n_languages_sharing / (n_languages + 1) as shared_translation
from pairs
left join ratings using (lemma)
left join shared_traits using (lemma, synset_a, synset_b)
left join shipped_pairs using (sense_key_a, sense_key_b);
