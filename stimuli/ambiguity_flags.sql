-- Whether each requested lemma has several meanings that speakers know. One row per lemma that the
-- wordnet has. A meaning without a label counts as known.
select
    lemma,
    count(*) filter (where is_known is not false and not is_name) > 1
    or bool_or(unlisted_meaning is not null) as is_ambiguous
from meaning_shares
left join word_labels using (lemma)
where $lemma_filter and pos is null
group by lemma;
