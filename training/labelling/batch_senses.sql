-- What a labeller sees of each sense: no count, no gold label and no answer of the product.
-- One row per lemma and synset, names aside. The lowest sense key stands for a duplicate.
with listed_senses as (
    select
        lemma,
        synset_id,
        pos,
        min(sense_key) as sense_key,
        min(sense_number) as sense_number
    from senses
    group by lemma, synset_id, pos
    having not bool_and(is_name)
),

synonyms as (
    select
        listed_senses.lemma,
        synset_id,
        list(synonym.written_form order by synonym.sense_number, synonym.lemma)[:2] as synonyms
    from listed_senses
    inner join senses as synonym using (synset_id)
    where synonym.lemma != listed_senses.lemma
    group by listed_senses.lemma, synset_id
)

select
    lemma,
    sense_key,
    listed_senses.pos || sense_number as sense_id,
    concat_ws(
        ' ',
        sense_id,
        '[' || array_to_string(synonyms, ', ') || ']',
        definition,
        -- The definitions of nouns are clear without an example.
        case when listed_senses.pos != 'n' then '"' || list_filter(
            examples, lambda example: contains(lower(example), lemma[:4]) and length(example) < 70
        )[1] || '"' end
    ) as line
from listed_senses
inner join synsets using (synset_id)
left join synonyms using (lemma, synset_id)
order by lemma, strpos('nvar', listed_senses.pos), sense_number;
