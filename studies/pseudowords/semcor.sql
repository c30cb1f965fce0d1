-- The default setting: basic types as categories, on the fully tagged documents of the corpus.
create temp table words as
select
    document_id,
    position,
    row_number() over (partition by document_id order by position) as word_index,
    form
from tokens
inner join documents using (document_id)
where is_word and is_fully_tagged;

-- The noun tokens, with all categories of the lemma and the category of the sense tag.
create temp table mentions as
with categories as (
    select lemma, list_sort(list(basic_type)) as categories
    from lemma_types
    group by lemma
)

select
    document_id,
    position,
    word_index,
    1 as width,
    noun_senses.lemma as word,
    categories,
    basic_type as tagged_category
from token_senses
inner join noun_senses using (sense_key)
inner join categories using (lemma)
inner join tokens using (document_id, position)
inner join words using (document_id, position)
where tag_number = 1 and not tokens.is_name;

-- The corpus defines almost no abbreviations. The initials of multiword nouns substitute for them,
-- since they also collide by chance.
create temp table abbreviation_mentions as
select
    document_id,
    word_index,
    upper(array_to_string(list_transform(string_split(word, '_'), lambda part: part[1]), ''))
        as short
from mentions
where contains(word, '_');
