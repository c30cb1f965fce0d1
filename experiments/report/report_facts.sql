-- One row: the values that the report compares with the paper's, and whether this build has the
-- paper's configuration.
with document_lengths as (
    select n_words, count(pos) as n_tagged
    from tokens
    inner join documents using (document_id)
    where is_fully_tagged
    group by document_id, n_words
),

table_5 as (
    select lemma, string_agg(basic_type, ' ' order by basic_type) as types
    from lemma_types
    where lemma in (select unnest($table_5))
    group by lemma
)

select
    cutoff,
    (select count(*) from ambiguities) as n_pairs,
    (
        select count(*) from ambiguities
        where frequency = 1
    ) as n_singletons,
    (select count(distinct bin) from ambiguities) as n_bins,
    (
        select count(*) from ambiguities
        where is_polysemous
    ) as n_polysemous,
    (select [min(n_words), max(n_words)] from document_lengths) as words_per_text,
    (select [min(n_tagged), max(n_tagged)] from document_lengths) as tags_per_text,
    (select map(list(lemma), list(types)) from table_5) as table_5,
    cutoff = $paper_cutoff
    and include_names
    and (
        select list(concat_ws(' ', name, version) order by role) from sources
        where role in ('wordnet', 'language', 'anchors', 'corpus')
    )
    = ['CoreLex', 'SemCor 3.0', 'WordNet 3.0']
    and (select list((basic_type, anchor_id) order by basic_type, anchor_id) from anchor_synsets)
    = (select list((basic_type, synset_id) order by basic_type, synset_id) from loaded_anchors)
        as is_as_in_paper
from settings;
