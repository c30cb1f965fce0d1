-- Inflection for tables of forms. lemmatizer.py fills in the rules of suffix_rules.py.

-- One row per suffix rule. A table function here would make the results uncacheable.
create or replace temp view suffix_rules as
select pos, ending, base, lemma_shape
from (values ($suffix_rules)) as listed_rules (pos, ending, base, lemma_shape);

-- Each pattern is a constant, because DuckDB would compile a column of patterns once per row.
create or replace temp macro matches_lemma_shape(lemma, lemma_shape) as $shape_condition;

-- One row per `form` of the table `forms` and lemma that it may inflect, whether or not the wordnet
-- has that lemma. `ending` is NULL for a form from the exception lists. An exception that maps a
-- form to itself, such as `number` as an adjective, disables the suffix rules for it.
create or replace temp macro get_lemma_candidates(forms) as table
    with distinct_forms as materialized (
        select distinct form from query_table(forms)
    ),

    exceptions as materialized (
        select form, pos, lemma from inflections semi join distinct_forms using (form)
    ),

    uninflected_forms as (
        select form, pos from exceptions
        where lemma = form
    ),

    regular_candidates as (
        select form, pos, left(form, -length(ending)) || base as lemma, ending, lemma_shape
        from distinct_forms
        inner join suffix_rules on right(form, 1) = right(ending, 1) and ends_with(form, ending)
        where ('lexicon_language', 'eng') in (select (key, value) from metadata)
    )

    select form, pos, lemma, null::varchar as ending
    from exceptions
    where lemma != form
    union all
    select form, pos, lemma, ending
    from regular_candidates
    anti join uninflected_forms using (form, pos)
    where length(lemma) > 1 and matches_lemma_shape(lemma, lemma_shape);
