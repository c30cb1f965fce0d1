-- Store the synsets of the staged wordnet. As in NLTK, a synset's name is its first lemma and its
-- rank among that lemma's synsets. Satellites are numbered separately from other adjectives.
insert into lexicon.main.synsets
with sense_numbers as (
    select synset_id, lemma as first_lemma, min(sense_number) as number
    from staged_senses
    group by synset_id, lemma
),

satellite_numbers as (
    select
        synset_id,
        sense_numbers.first_lemma,
        row_number() over (
            partition by sense_numbers.first_lemma order by number, synset_id
        ) as number
    from sense_numbers
    inner join staged_synsets using (synset_id)
    where is_satellite
)

select
    synset_id,
    coalesce(
        first_lemma || '.' || if(is_satellite, 's', pos) || '.'
        || printf('%02d', coalesce(satellite_numbers.number, sense_numbers.number)),
        synset_id
    ) as name,
    pos,
    lexname,
    definition,
    examples,
    ili
from staged_synsets
left join sense_numbers using (synset_id, first_lemma)
left join satellite_numbers using (synset_id, first_lemma)
order by pos, synset_id;
