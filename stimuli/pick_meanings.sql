-- The meanings of each requested lemma, names aside. One row per meaning, the most frequent first.
-- A non-null `pos` restricts the meanings and their shares to that part of speech.
with scoped_shares as (
    select lemma, "cluster", share
    from meaning_shares
    where $lemma_filter and pos is not distinct from $pos and not is_name
),

described_meanings as (
    select lemma, "cluster", label, definition, is_known, associates, examples
    from meanings
    where $lemma_filter
)

select
    lemma,
    "cluster",
    coalesce(label, definition) as label,
    round(share, 2) as share,
    is_known,
    definition,
    array_to_string(associates, ', ') as associates,
    examples[1] as example_1,
    examples[2] as example_2
from scoped_shares
inner join described_meanings using (lemma, "cluster")
order by lemma asc, scoped_shares.share desc, "cluster" asc;
