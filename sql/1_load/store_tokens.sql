-- Store the staged corpus. Its sense tags are stored later, because they need the wordnet.
insert into lexicon.main.documents
select document_id, collection, is_fully_tagged, n_words
from staged_documents;

select error('the text id ' || document_id || ' is not unique.')
from staged_documents
group by document_id
having count(*) > 1;

insert into lexicon.main.tokens
select
    document_id,
    position,
    sentence,
    form,
    is_word,
    tag,
    lemma,
    extract_pos(sense_keys) as pos,
    is_name
from staged_tokens;

create table staged_tags as
select
    document_id,
    position,
    generate_subscripts(string_split(sense_keys, chr(9)), 1) as tag_number,
    unnest(string_split(sense_keys, chr(9))) as sense_key
from staged_tokens
where sense_keys is not null;
