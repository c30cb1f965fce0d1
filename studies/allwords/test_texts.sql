-- Add the all-words set in the table `test_tokens` as the test documents, unless one of them is
-- also a training document. Documents are compared by their first 200 letters, because the formats
-- differ in tokenization and identifiers.
with all_words as (
    select document_id, position, lower(form) as word, false as is_test from words
    union all
    select document_id, position, lower(form) as word, true as is_test from test_tokens
),

prefixes as (
    select
        document_id,
        is_test,
        regexp_replace(string_agg(word, '' order by position), '[^a-z]', '', 'g')[:200] as prefix
    from all_words
    group by document_id, is_test
)

select
    error(
        test_document.document_id
        || ' is the text '
        || corpus_document.document_id
        || ' of the training corpus.'
    )
from prefixes as test_document
inner join prefixes as corpus_document using (prefix)
where test_document.is_test and not corpus_document.is_test;

insert into words
select
    document_id,
    position,
    sentence,
    form,
    coalesce(tag, '') != '.' as is_word,
    true as is_test
from test_tokens;

insert into tags
select document_id, position, unnest(sense_keys) as sense_key
from test_tokens;
