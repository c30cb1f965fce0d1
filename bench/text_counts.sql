-- Two synthetic sources, `a` and `b`, with the size of a million tokens each, in short texts.
-- Each has SemCor's tags twice. A token has its gold sense, and its word's first two senses.
insert into text_counts by name
with token_counts as (
    select document_id, sentence, gold.lemma, candidates.sense_key, hash(position) % 9 as weight
    from token_senses
    inner join tokens using (document_id, position)
    inner join senses as gold using (sense_key)
    inner join senses as candidates on gold.lemma = candidates.lemma and gold.pos = candidates.pos
    where candidates.sense_number <= 2 or candidates.sense_key = gold.sense_key
),

counts as (
    select
        if(copy_number < 2, 'a', 'b') as source,
        lemma,
        sense_key,
        hash(document_id, sentence // 8, copy_number) % 1000000 as text_id,
        sum(0.1 + weight / 10) as n
    from token_counts
    cross join range(4) as copies (copy_number)
    group by all
)

select *, sum(n) over (partition by source, lemma, text_id) as n_word
from counts
order by all;

insert into sense_counts
select source, sense_key, sum(n) as n from text_counts
group by source, sense_key;
