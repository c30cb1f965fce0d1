-- Load the elements of a WN-LMF file (`lmf_synsets`, `lmf_senses`, `lmf_relations` and `lmf_forms`)
-- into the staging tables.

-- Ids that end in an offset become 02084071-n. Others are kept, with their part of speech.
create temp table synset_ids as
select
    id,
    replace(part_of_speech, 's', 'a') as pos,
    coalesce(
        nullif(regexp_extract(id, '(?:^|-)(\d{8})-[nvars]$', 1), ''),
        regexp_replace(id, '-[nvars]$', '')
    ) || '-' || pos as synset_id
from lmf_synsets;

-- The id of a sense encodes its key, escaped in one of several ways: km-sol-h__1.28.00.. or
-- km-sl-h__1.28.00.. for km/h%1:28:00::. The lemma is known, so only the suffix is parsed.
create temp table keyed_senses as
with parsed_ids as (
    select
        lmf_senses.*,
        synset_id,
        pos,
        spelled(written_form) as lemma,
        regexp_extract(
            lmf_senses.id, '__(\d\.\d\d\.\d\d)\.(.*)\.(\d*)$', ['numbers', 'head', 'head_number']
        ) as tail
    from lmf_senses
    left join synset_ids on lmf_senses.synset = synset_ids.id
)

select
    * exclude (tail),
    case
        when synset_id is null and part_of_speech = 'n'
            then error('the sense ' || id || ' is in the undefined synset ' || synset || '.')
        when contains(identifier, '%') then lower(identifier)
        when tail.numbers != ''
            then
                lemma || '%' || replace(tail.numbers, '.', ':') || ':'
                || regexp_replace(replace(tail.head, '-sp-', '_'), '-ap(os)?-', '''', 'g')
                || ':' || tail.head_number
        else lemma || '%' || synset_id
    end as sense_key
from parsed_ids;

insert into load_warnings
select format_warning('senses are in undefined synsets, and are skipped', id)
from keyed_senses
where synset_id is null
having count(*) > 0;

delete from keyed_senses
where synset_id is null;

-- As in the package `wn`, a sense is ranked by its attribute `n`, else by its index in its entry.
-- Without `n`, the senses of `earth` come before those of `Earth`. Senses with one key are merged.
insert into staged_senses
with merged_senses as (
    select
        sense_key,
        lemma,
        pos,
        synset_id,
        max(written_form) as written_form,
        min(sense_index) as sense_index,
        min(n) as n,
        min(coalesce(n, index_in_entry)) as rank_in_entry,
        sum(tag_count) as tag_count
    from keyed_senses
    group by sense_key, lemma, pos, synset_id
)

select
    sense_key,
    lemma,
    replace(written_form, '_', ' ') as written_form,
    pos,
    synset_id,
    row_number() over (
        partition by lemma, pos
        order by n is null and written_form[1] != lower(written_form[1]), rank_in_entry, sense_index
    ) as sense_number,
    tag_count,
    written_form[1] != lower(written_form[1]) as is_capitalised
from merged_senses;

insert into staged_synsets
with first_lemmas as (
    select
        synset_id,
        min_by(
            lemma, (coalesce(first_member not in (keyed_senses.id, entry), true), sense_index)
        ) as first_lemma
    from keyed_senses
    inner join lmf_synsets on keyed_senses.synset = lmf_synsets.id
    group by synset_id
)

select
    synset_id,
    pos,
    part_of_speech = 's' as is_satellite,
    lexname,
    definition,
    string_split(examples, chr(31))[:-2] as examples,
    first_lemma,
    -- `in` only proposes the synset for a new ILI.
    nullif(nullif(trim(ili), ''), 'in') as ili
from lmf_synsets
inner join synset_ids using (id)
left join first_lemmas using (synset_id);

-- Map relation names to those of WordNet's database files. Other names are unchanged.
create temp table pointers as
with relation_names (lmf_name, relation) as (
    values
        ('holo_member', 'member_holonym'), ('holo_substance', 'substance_holonym'),
        ('holo_part', 'part_holonym'), ('mero_member', 'member_meronym'),
        ('mero_substance', 'substance_meronym'), ('mero_part', 'part_meronym'),
        ('domain_topic', 'topic_domain'), ('domain_region', 'region_domain'),
        ('exemplifies', 'usage_domain'), ('has_domain_topic', 'topic_member'),
        ('has_domain_region', 'region_member'), ('is_exemplified_by', 'usage_member'),
        ('entails', 'entailment'), ('causes', 'cause'),
        ('also', 'also_see'), ('similar', 'similar_to')
),

endpoints as (
    select id, synset_id, null as lemma from synset_ids
    union all
    select id, synset_id, lemma from keyed_senses
)

select distinct
    source_end.synset_id as source_id,
    coalesce(relation, lmf_name) as relation,
    coalesce(target_end.synset_id, target) as target_id,
    source_end.lemma as source_lemma,
    target_end.lemma as target_lemma
from lmf_relations
left join relation_names using (lmf_name)
inner join endpoints as source_end on lmf_relations.source = source_end.id
left join endpoints as target_end on lmf_relations.target = target_end.id;

-- A file may contain a hierarchy edge only as a hyponym pointer, which is then inverted. If the
-- target has explicit hypernyms, a conflicting hyponym pointer is probably stale, and is not.
create temp table inverted_hyponyms as
select
    target_id as source_id,
    replace(relation, 'hyponym', 'hypernym') as relation,
    pointers.source_id as target_id,
    target_lemma as source_lemma,
    pointers.source_lemma as target_lemma
from pointers
where
    ends_with(pointers.relation, 'hyponym')
    and pointers.target_id in (select synset_ids.synset_id from synset_ids)
    and pointers.target_id not in (
        select explicit_pointers.source_id from pointers as explicit_pointers
        where ends_with(explicit_pointers.relation, 'hypernym')
    );

insert into inferred_hypernyms
select distinct source_id, target_id from inverted_hyponyms;

insert into staged_relations
select source_id, relation, target_id, source_lemma, target_lemma from pointers
union all
select source_id, relation, target_id, source_lemma, target_lemma from inverted_hyponyms;

select
    error(
        'it has no hierarchy of its own: none of its nouns has a hypernym, and basic types come '
        || 'from the hypernym hierarchy. Links to English by ILI are not followed. '
        || 'To map its words to the hierarchy of WordNet 3.0, pass its tab file, as published for '
        || 'the Open Multilingual Wordnet, as {language}.'
    )
where not exists (
    select 1 from staged_relations
    where ends_with(relation, 'hypernym') and ends_with(source_id, '-n')
);

insert into staged_inflections
select distinct
    spelled(form) as form,
    replace(part_of_speech, 's', 'a') as pos,
    spelled(written_form) as lemma
from lmf_forms;
