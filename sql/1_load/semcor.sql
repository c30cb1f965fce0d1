-- Parse the table `files` as SemCor tag files. Their markup is flat: sentences (s) contain words
-- (wf) and punctuation (punc), so splitting at `<` suffices, and is faster than parsing XML.
create temp macro text_before(text, delimiter) as left(text, strpos(text, delimiter) - 1);

create temp macro extract_attribute(element, prefix) as
if(
    contains(element, prefix),
    text_before(substr(element, strpos(element, prefix) + length(prefix)), '"'),
    null
);

create temp macro unescape_xml(text) as
if(
    contains(text, '&'),
    replace(
        replace(
            replace(replace(replace(text, '&lt;', '<'), '&gt;', '>'), '&quot;', '"'), '&apos;', ''''
        ),
        '&amp;', '&'
    ),
    text
);

create temp table sentences as
with texts as (
    select
        file,
        parse_filename(file, true) as document_id,
        parse_path(file)[-3] as collection,
        string_split(content, '<s ')[2:] as sentences
    from files
),

sentence_elements as (
    select
        file,
        document_id,
        collection,
        generate_subscripts(sentences, 1) as sentence,
        list_filter(
            string_split(unnest(sentences), '<'),
            lambda element: starts_with(element, 'wf') or starts_with(element, 'punc')
        ) as elements
    from texts
)

select
    *,
    sum(len(elements)) over (partition by document_id order by sentence)::integer
    - len(elements) as start_position
from sentence_elements
order by document_id, sentence;

drop table files;

-- 90% of the elements are duplicates, so each distinct element is parsed once.
create temp table parsed_elements as
with elements as (
    select distinct unnest(elements) as element from sentences
),

attributes as (
    select
        element,
        unescape_xml(extract_attribute(element, ' lemma="')) as lemma,
        -- The head of a satellite may have a position marker, as in
        -- `preceding(a)`, which sense keys omit.
        regexp_replace(extract_attribute(element, ' lexsn="'), '\(\w+\)', '', 'g') as lexsn
    from elements
)

select
    element,
    unescape_xml(substr(element, strpos(element, '>') + 1)) as form,
    starts_with(element, 'wf') as is_word,
    extract_attribute(element, ' pos="') as tag,
    lemma,
    contains(element, ' pn="') as is_name,
    -- One token may have several tags.
    lemma || '%' || replace(lexsn, ';', chr(9) || lemma || '%') as sense_keys
from attributes
where contains(element, '>') and (lexsn is null or lemma is not null);

insert into staged_tokens
with elements as (
    select
        file,
        document_id,
        sentence,
        start_position + generate_subscripts(elements, 1) as position,
        unnest(elements) as element
    from sentences
)

select
    document_id,
    position,
    sentence,
    coalesce(form, error(file || ', sentence ' || sentence || ': cannot parse <' || element[:80]))
        as form,
    is_word,
    tag,
    lemma,
    is_name,
    sense_keys
from elements
left join parsed_elements using (element);

-- In brownv only the verbs are tagged.
insert into staged_documents
select
    document_id,
    collection,
    collection != 'brownv' as is_fully_tagged,
    sum(len(list_filter(elements, lambda element: starts_with(element, 'wf')))) as n_words
from sentences
group by document_id, collection
order by document_id;
