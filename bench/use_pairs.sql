-- 1,000 pairs of SemCor's sentences that share a word, and the same sentences one per row.
create temp table uses as
with sentences as (
    select document_id, sentence, string_agg(replace(form, '_', ' '), ' ' order by position) as text
    from tokens
    group by document_id, sentence
)

select text, arg_min(form, position) as word
from tokens
semi join token_senses using (document_id, position)
inner join sentences using (document_id, sentence)
where regexp_full_match(form, '[a-z]{4,}')
group by text;

create temp table pairs as
select word, min(text) as sentence1, max(text) as sentence2
from uses
group by word
having count(*) > 1
order by hash(word)
limit 1000;

copy pairs to 'pairs.csv';
copy (select word, unnest([sentence1, sentence2]) as sentence from pairs) to 'uses.csv';
