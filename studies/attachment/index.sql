-- The inverted index (Chen & Chang 1995, section 2), built from tags without parsing.

-- A term is a form with all its tags, hashed for fast joins.
create or replace temp macro hash_term(form, tag, lemma, pos, is_name, synset_id) as
hash(form, tag, lemma, pos, is_name, synset_id);

create or replace temp view first_tags as
select document_id, position, synset_id from token_senses
where tag_number = 1;

-- One row per token. It is a view because materializing it takes longer than the rest of one case.
create or replace temp view postings as
select tokens.*, synset_id, hash_term(form, tag, lemma, pos, is_name, synset_id) as term
from tokens
left join first_tags using (document_id, position);

-- One row per term. Its `kind` is n (noun), v (verb), a (adjective), p (preposition), x
-- (auxiliary), c (conjunction or wh-word) or . (punctuation); other words are excluded.
-- A noun with no sense tag, as in the documents where only verbs are tagged, takes the most
-- frequent sense of its form.
create or replace temp table terms as
with term_counts as (
    select
        hash_term(form, tag, lemma, pos, is_name, synset_id) as term,
        form, tag, lemma, is_name, synset_id, pos, is_word, count(*) as n_uses
    from postings
    group by form, tag, lemma, is_name, synset_id, pos, is_word
),

classified as materialized (
    select
        *,
        case
            when tag = 'CD' then classify_numeral(form)
            when tag = 'PRP' then '#pronoun'
            when is_name or (pos is null and tag in ('NNP', 'NNPS')) then '#name'
        end as placeholder,
        case
            when is_name or tag in ('CD', 'PRP') then 'n'
            when pos is not null then nullif(pos, 'r')
            when starts_with(tag, 'NN') then 'n'
            when starts_with(tag, 'JJ') then 'a'
            when starts_with(tag, 'VB') then 'x'
            when tag in ('IN', 'TO') then 'p'
            when tag = 'CC' or starts_with(tag, 'W') then 'c'
            when not is_word and form not in ('``', '''''', '$') then '.'
        end as kind
    from term_counts
),

most_frequent_senses as (
    select form, arg_max(term, (n_uses, synset_id, lemma)) as tagged_term
    from classified
    where kind = 'n' and placeholder is null and synset_id is not null
    group by form
)

select
    original.term, original.kind, original.n_uses,
    coalesce(original.placeholder, original.lemma, tagged.lemma, lower(original.form)) as lemma,
    case
        when original.placeholder is null then coalesce(original.synset_id, tagged.synset_id)
    end as synset_id
from classified as original
left join most_frequent_senses
    on
        most_frequent_senses.form
        = case when original.kind = 'n' and original.lemma is null then original.form end
left join classified as tagged on most_frequent_senses.tagged_term = tagged.term
where original.kind is not null;

-- One row per occurrence of a preposition that some case has.
create or replace temp table prepositions as
select document_id, sentence, position, lower(form) as preposition
from tokens
where
    (tag = 'IN' or tag = 'TO') and pos is null
    and lower(form) in (select case_words.preposition from case_words);
