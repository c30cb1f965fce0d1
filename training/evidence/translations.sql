-- The number of languages that translate both senses, and of those with a shared stem. One row per
-- pair of senses that some language translates. `translations` has a row per word and synset. Words
-- share a stem if they begin with the same four letters or, in Chinese and Japanese, share a
-- character. A loan of the English word is ignored, since it would copy its homonymy.
with normalized_words as (
    select
        language,
        synset_id,
        strip_accents(lemma) as word,
        list_sort(list_transform(string_split(word, '_'), lambda part: (-length(part), part)))[1][2]
            as longest_part
    from translations
),

synset_stems as (
    select
        language,
        synset_id,
        list_distinct(flatten(list(
            case
                -- 的 only marks an adjective.
                when language in ('cmn', 'jpn')
                    then regexp_extract_all(replace(word, '的', ''), '\p{Han}')
                else [left(longest_part, 4)]
            end
        ))) as stems
    from normalized_words
    group by language, synset_id
),

sense_stems as materialized (
    select
        lemma,
        sense_key,
        language,
        list_filter(stems, lambda stem: stem != left(lemma, 4)) as native_stems
    from ambiguous_senses
    inner join synset_stems using (synset_id)
)

select
    a.sense_key as sense_key_a,
    b.sense_key as sense_key_b,
    count(*)::tinyint as n_languages,
    count_if(list_has_any(a.native_stems, b.native_stems))::tinyint as n_languages_sharing
from sense_stems as a
inner join sense_stems as b using (lemma, language)
where a.sense_key < b.sense_key
group by a.sense_key, b.sense_key;
