-- The input rows of the mixed models (Utt & Padó 2011, section 4.2).
-- One row per sample, noun and text. `paper` counts a one-type noun as π = 0, which inflates the
-- effect of π, since such a noun cannot violate the hypothesis; `paper_ambiguous` excludes those.
-- Both are selected on their outcome, by `in_paper_sample`. `all_ambiguous` is not.
create or replace view discourse_samples as
select
    unnest(
        case when in_paper_sample then ['paper'] else [] end
        || case when in_paper_sample and n_types > 1 then ['paper_ambiguous'] else [] end
        || case when n_types > 1 then ['all_ambiguous'] else [] end
    ) as "sample",
    lemma,
    document_id,
    one_type,
    n_types,
    ln(n_words) as log_length,
    coalesce(pi, 0) as pi
from lemma_discourses
inner join polysemy_index using (lemma)
inner join documents using (document_id)
where one_type is not null;

comment on view discourse_samples is 'One row per sample of the mixed models, noun and text.';
comment on column discourse_samples."sample" is 'paper, paper_ambiguous or all_ambiguous.';
comment on column discourse_samples.log_length is 'The natural logarithm of documents.n_words.';
comment on column discourse_samples.pi is 'π, with 0 for a noun of one type.';
