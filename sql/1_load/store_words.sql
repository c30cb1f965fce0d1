-- Store the words of the staged wordnet, and the tags of the corpus, resolved by sense key.
insert into lexicon.main.token_senses
select document_id, position, tag_number, sense_key, synset_id
from staged_tags
left join staged_senses using (sense_key)
order by document_id, position, tag_number;

-- A wordnet without tag counts takes them from the corpus, if there is one.
insert into lexicon.main.senses
with instances as (
    select distinct source_id as synset_id, true as is_instance
    from staged_relations
    where relation = 'instance_hypernym'
),

count_availability as (
    select
        coalesce(max(tag_count), 0) > 0 as in_wordnet,
        exists(select 1 from staged_tags) as in_corpus
    from staged_senses
),

-- If nearly all nouns are capitalised, as in German, capitalisation does not indicate a name.
capitalisation as (
    select avg(is_capitalised::integer) < 0.8 as capitals_mark_names
    from staged_senses
    where pos = 'n'
),

corpus_counts as (
    select sense_key, count(*) as n_tags
    from staged_tags
    where not (select in_wordnet from count_availability)
    group by sense_key
)

select
    sense_key,
    lemma,
    written_form,
    pos,
    synset_id,
    sense_number,
    case
        when in_wordnet then coalesce(tag_count, 0)
        when in_corpus then coalesce(n_tags, 0)
    end as tag_count,
    is_capitalised and capitals_mark_names or coalesce(is_instance, false) as is_name
from staged_senses
cross join count_availability
cross join capitalisation
left join instances using (synset_id)
left join corpus_counts using (sense_key)
order by pos, lemma, sense_number, sense_key;

insert into lexicon.main.inflections
select form, pos, lemma
from staged_inflections
order by form, pos, lemma;
