-- The words of `cases`, and their candidate senses.

-- Numbers, years, pronouns and names have no useful senses, so each class is one placeholder lemma.
create or replace temp macro classify_numeral(text) as
case when regexp_full_match(text, '(1[89]|20)\d\ds?') then '#year' else '#number' end;

-- One row per case and role. If the preposition is capitalized too, a capital does not mark a name.
create or replace temp table case_words as
select
    case_id,
    unnest(['verb', 'noun', 'object']) as "role",
    unnest(['v', 'n', 'n']) as pos,
    unnest([verb, noun, "object"]) as written_form,
    preposition = lower(preposition) as is_case_sensitive,
    spelled(preposition) as preposition
from cases;

-- One row per form and sense. Of a form's candidate lemmas, from the wordnet's irregular forms or
-- the suffix rules, the most frequently tagged is selected. A sense's share is its smoothed
-- relative tag count.
create or replace temp table form_senses as
with contractions (form, pos, lemma) as (
    values
        ('''s', 'v', 'be'), ('''re', 'v', 'be'), ('''m', 'v', 'be'), ('''ve', 'v', 'have')
),

forms as materialized (
    select distinct pos, spelled(written_form) as form from case_words
),

candidates as (
    select pos, form, form as lemma from forms
    union
    select pos, form, lemma from contractions semi join forms using (pos, form)
    union
    select pos, form, lemma
    from get_lemma_candidates('forms')
    semi join forms using (pos, form)
),

candidate_senses as materialized (
    select pos, form, lemma, synset_id, sense_key, sense_number, coalesce(tag_count, 0) as n_tagged
    from candidates
    inner join senses using (pos, lemma)
),

lemmas as (
    select pos, form, lemma, sum(n_tagged) as total_tagged, count(*) as n_senses
    from candidate_senses
    group by pos, form, lemma
    qualify row_number() over (
        partition by pos, form order by total_tagged desc, length(lemma) desc, lemma asc
    ) = 1
)

select
    pos, form, lemma, synset_id, sense_key, sense_number,
    (n_tagged + 0.3) / (total_tagged + 0.3 * n_senses) as "share"
from lemmas
inner join candidate_senses using (pos, form, lemma);
