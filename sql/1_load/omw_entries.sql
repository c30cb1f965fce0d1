-- Parse the table `files` as Open Multilingual Wordnet tab files. One row per lemma line.
create or replace temp table entries as
with file_lines as (
    select file, string_split(content, chr(10)) as lines
    from files
),

line_fields as (
    select
        file,
        generate_subscripts(lines, 1) as line_number,
        string_split(rtrim(unnest(lines), chr(13)), chr(9)) as fields
    from file_lines
)

select
    file,
    line_number,
    replace(fields[1], '-s', '-a') as synset_id,
    -- A leading ! or ? marks an inexact match, and is not part of the word.
    trim(replace(ltrim(fields[3], '!?'), '_', ' ')) as written_form,
    spelled(written_form) as lemma
from line_fields
-- GAP! and PSEUDOGAP! mark a concept for which the language has no word.
where
    (fields[2] = 'lemma' or ends_with(fields[2], ':lemma'))
    and not starts_with(fields[1], '#')
    and len(fields) > 2
    and fields[3] not in ('GAP!', 'PSEUDOGAP!');
