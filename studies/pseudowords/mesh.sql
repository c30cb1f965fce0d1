-- The paper's setting: find the names of the table `mesh` in the table `texts`.
-- Names and texts are tokenized, lower-cased and singularized.
create temp macro tokenize_text(text) as regexp_extract_all(text, '[\pL\d]+');

create temp macro singularize_word(word) as
case
    when length(word) < 4 or word[-1] != 's' or word[-2] in ('s', 'u', 'i') then word
    when ends_with(word, 'ies') then word[:-4] || 'y'
    else word[:-2]
end;

create temp macro stem_words(text) as list_transform(
    tokenize_text(lower(text)), lambda word: singularize_word(word)
);

-- A tree number is truncated at its first period. An inverted name such as `Arthritis, Rheumatoid`
-- is also matched in natural order.
create temp table terms as
with spellings as (
    select
        split_part(tree_number, '.', 1) as category,
        stem_words(unnest([name, array_to_string(list_reverse(string_split(name, ', ')), ' ')]))
            as stems,
        spelled(name) as word
    from mesh
)

select
    array_to_string(stems, ' ') as phrase,
    min(stems[1]) as first_stem,
    min(stems[2]) as second_stem,
    min(len(stems)) as width,
    min(word) as word,
    list_sort(list_distinct(list(category))) as categories
from spellings
where len(stems) > 0
group by phrase;

create temp table words as
with tokenized as (
    select document_id, tokenize_text(text) as forms from texts
)

select
    document_id,
    generate_subscripts(forms, 1) as position,
    position as word_index,
    unnest(forms) as form
from tokenized;

-- The longest name at each word index, unless it overlaps one that starts earlier.
create temp table mentions as
with spellings as (
    select distinct form, singularize_word(lower(form)) as stem from words
),

stemmed as materialized (
    select
        document_id,
        word_index,
        stem,
        lead(stem) over (partition by document_id order by word_index) as next_stem
    from words
    inner join spellings using (form)
),

term_prefixes as (
    select distinct first_stem, second_stem, width from terms
),

spans as (
    select
        document_id, word_index as start, width,
        unnest(range(word_index, word_index + width)) as word_index
    from stemmed
    inner join
        term_prefixes
        on stemmed.stem = term_prefixes.first_stem and stemmed.next_stem = term_prefixes.second_stem
),

candidates as (
    select document_id, word_index, stem as phrase from stemmed
    union all
    select document_id, start as word_index, string_agg(stem, ' ' order by word_index) as phrase
    from spans
    inner join stemmed using (document_id, word_index)
    group by document_id, start, width
),

longest_matches as (
    select document_id, word_index, width, word, categories
    from candidates
    inner join terms using (phrase)
    qualify row_number() over (partition by document_id, word_index order by width desc) = 1
)

select
    document_id, word_index as position, word_index, width, word, categories,
    null::varchar as tagged_category
from longest_matches
qualify
    word_index >= coalesce(
        max(word_index + width) over (
            partition by document_id order by word_index
            rows between unbounded preceding and 1 preceding
        ),
        0
    );

-- The abbreviations whose long form is exactly one name.
create temp table abbreviation_mentions as
with long_forms as (
    select
        document_id,
        short,
        len(tokenize_text(long)) as width,
        len(tokenize_text(text[:ends_at])) - width + 1 as word_index
    from definitions
    inner join texts using (document_id)
)

select document_id, word_index, short
from long_forms
semi join mentions using (document_id, word_index, width);
