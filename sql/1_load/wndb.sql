-- Parse the table `files` as WordNet database files, by wndb(5WN) and senseidx(5WN).
create temp table lines as
with file_lines as (
    select file, parse_filename(file) as file_name, string_split(content, chr(10)) as lines
    from files
)

select file, file_name, unnest(lines) as line, generate_subscripts(lines, 1) as line_number
from file_lines;

drop table files;

-- offset, lexicographer file, type, word count (hex), words, pointer count, pointers | gloss
create temp table records as
with line_fields as (
    select
        file,
        line_number,
        string_split(rtrim(split_part(line, '|', 1)), ' ') as fields,
        substr(line, strpos(line, '|') + 1) as gloss,
        contains(line, '|') as has_gloss
    from lines
    -- Skip empty lines (0), CR (13) and the licence header, which is indented (32).
    where starts_with(file_name, 'data.') and ascii(line) not in (0, 13, 32)
),

with_word_count as (
    select *, try_cast('0x' || fields[4] as utinyint)::integer as n_words
    from line_fields
)

select
    *,
    is_regular_gloss(gloss) as is_regular,
    fields[1] || '-' || replace(fields[3], 's', 'a') as synset_id,
    try_cast(fields[5 + 2 * n_words] as usmallint)::integer as n_pointers,
    -- Adjectives may end in a position marker: (a), (p) or (ip).
    list_transform(
        list_slice(fields, 5, 4 + 2 * n_words, 2),
        lambda word: if(ends_with(word, ')'), regexp_replace(word, '\((a|p|ip)\)$', ''), word)
    ) as words
from with_word_count;

select error(file || ', line ' || line_number || ': incomplete or malformed synset record.')
from records
where not coalesce(
    has_gloss
    and fields[3] in ('n', 'v', 'a', 's', 'r')
    and try_cast(fields[2] as utinyint) is not null
    and n_words > 0
    and len(fields) >= 5 + 2 * n_words + 4 * n_pointers,
    false
);

insert into staged_synsets by name
select
    synset_id,
    right(synset_id, 1) as pos,
    fields[3] = 's' as is_satellite,
    -- The numbers are fixed by lexnames(5WN); Debian does not ship that file.
    [
        'adj.all', 'adj.pert', 'adv.all', 'noun.Tops', 'noun.act', 'noun.animal', 'noun.artifact',
        'noun.attribute', 'noun.body', 'noun.cognition', 'noun.communication', 'noun.event',
        'noun.feeling', 'noun.food', 'noun.group', 'noun.location', 'noun.motive', 'noun.object',
        'noun.person', 'noun.phenomenon', 'noun.plant', 'noun.possession', 'noun.process',
        'noun.quantity', 'noun.relation', 'noun.shape', 'noun.state', 'noun.substance',
        'noun.time', 'verb.body', 'verb.change', 'verb.cognition', 'verb.communication',
        'verb.competition', 'verb.consumption', 'verb.contact', 'verb.creation', 'verb.emotion',
        'verb.motion', 'verb.perception', 'verb.possession', 'verb.social', 'verb.stative',
        'verb.weather', 'adj.ppl'
    ][fields[2]::integer + 1] as lexname,
    extract_definition(gloss, is_regular) as definition,
    extract_examples(gloss, is_regular) as examples,
    lower(words[1]) as first_lemma
from records;

create temp table members as
with synset_words as (
    select synset_id, unnest(words) as word, generate_subscripts(words, 1) as word_number
    from records
)

select *, lower(word) as lemma
from synset_words;

-- The last field of a pointer has its two word numbers in hex, or 0000 for a synset relation.
-- An unparsable pointer is skipped, unless it may be a noun's only hypernym.
create temp table named_pointers as
with symbols (symbol, relation) as (
    values
        ('@', 'hypernym'), ('@i', 'instance_hypernym'),
        ('~', 'hyponym'), ('~i', 'instance_hyponym'),
        ('#m', 'member_holonym'), ('#s', 'substance_holonym'), ('#p', 'part_holonym'),
        ('%m', 'member_meronym'), ('%s', 'substance_meronym'), ('%p', 'part_meronym'),
        (';c', 'topic_domain'), (';r', 'region_domain'), (';u', 'usage_domain'),
        ('-c', 'topic_member'), ('-r', 'region_member'), ('-u', 'usage_member'),
        ('!', 'antonym'), ('=', 'attribute'), ('+', 'derivation'), ('*', 'entailment'),
        ('>', 'cause'), ('^', 'also_see'), ('$', 'verb_group'), ('&', 'similar_to'),
        ('<', 'participle'), ('\', 'pertainym'), ('>^', 'is_caused_by'), ('*^', 'is_entailed_by')
),

pointer_offsets as (
    select
        file,
        line_number,
        synset_id,
        fields,
        unnest(range(6 + 2 * n_words, 6 + 2 * n_words + 4 * n_pointers, 4)) as field_index
    from records
),

pointers as (
    select
        file,
        line_number,
        synset_id as source_id,
        fields[field_index] as symbol,
        fields[field_index + 1] || '-' || replace(fields[field_index + 2], 's', 'a') as target_id,
        try_cast('0x' || fields[field_index + 3] as usmallint) as word_numbers
    from pointer_offsets
)

select
    file, line_number, source_id, target_id, symbol, word_numbers,
    if(word_numbers is null, null, relation) as relation
from pointers
left join symbols using (symbol);

create temp table unparsed_pointers as
select file, line_number, source_id, symbol
from named_pointers
where relation is null;

select error(file || ', line ' || line_number || ': cannot parse the pointer ' || symbol)
from unparsed_pointers
where
    ends_with(source_id, '-n') and source_id not in (
        select named_pointers.source_id from named_pointers
        where ends_with(relation, 'hypernym')
    );

insert into load_warnings
select format_warning('pointers have an unknown symbol, and are skipped', symbol)
from unparsed_pointers
having count(*) > 0;

insert into staged_relations
select source_id, relation, target_id, null as source_lemma, null as target_lemma
from named_pointers
where word_numbers = 0 and relation is not null
union all
select distinct
    source_id, relation, target_id, source.lemma as source_lemma, target.lemma as target_lemma
from named_pointers
left join members as source
    on
        named_pointers.source_id = source.synset_id
        and named_pointers.word_numbers // 256 = source.word_number
left join members as target
    on
        named_pointers.target_id = target.synset_id
        and named_pointers.word_numbers % 256 = target.word_number
where word_numbers > 0 and relation is not null;

-- sense key, offset, sense number, tag count
create temp view sense_index as
with line_fields as (
    select
        file, line_number, string_split(line, ' ') as fields, strpos(line, '%') as percent_index
    from lines
    where file_name = 'index.sense' and ascii(line) not in (0, 13, 32)
)

select
    file,
    line_number,
    fields[1] as sense_key,
    left(fields[1], percent_index - 1) as lemma,
    extract_pos(fields[1]) as pos,
    fields[2] || '-' || pos as synset_id,
    try_cast(fields[3] as integer) as sense_number,
    try_cast(fields[4] as integer) as tag_count
from line_fields
where if(
    synset_id is null or sense_number is null or tag_count is null,
    error(file || ', line ' || line_number || ': incomplete or malformed sense record.'),
    true
);

-- Earth and earth in one synset are one sense, and not a name.
insert into staged_senses
with spellings as (
    select synset_id, lemma, max(word) as word
    from members
    group by synset_id, lemma
)

select
    case
        when word is null
            then
                error(
                    file || ', line ' || line_number || ': ' || sense_key || ' is not in '
                    || synset_id || '. Is a data file truncated or missing?'
                )
        when sense_key is null
            then error('index.sense lacks ' || lemma || ' in ' || synset_id || '. Is it truncated?')
        else sense_key
    end as sense_key,
    lemma,
    replace(word, '_', ' ') as written_form,
    pos,
    synset_id,
    sense_number,
    tag_count,
    word[1] != lemma[1] as is_capitalised
from sense_index
full join spellings using (synset_id, lemma);

insert into staged_inflections
with line_fields as (
    select file_name, regexp_extract_all(line, '\S+') as fields
    from lines
    where ends_with(file_name, '.exc')
)

select distinct
    fields[1] as form,
    if(file_name = 'adv.exc', 'r', file_name[1]) as pos,
    unnest(fields[2:]) as lemma
from line_fields;
