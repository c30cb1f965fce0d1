-- The tokens of the test documents. The tagged nouns are the tagger's instances.
select
    document_id,
    position,
    sentence,
    form,
    lemma,
    'n' as pos,
    if(lemma is null, null, document_id || '.' || position) as instance_id
from words
left join targets using (document_id, position, is_test)
where is_test
order by document_id, position;
