-- The default cutoff: the bin that minimizes
--     |n_pairs / total_pairs - paper_polysemous / paper_pairs|,
-- where n_pairs counts the type pairs up to that bin. Ties go to the lower bin.
with cumulative as (
    select
        bin,
        sum(count(*)) over (order by bin) as n_pairs,
        sum(count(*)) over () as total_pairs
    from ambiguities
    group by bin
)

select
    coalesce(
        min_by(bin, (abs(n_pairs * $paper_pairs - total_pairs * $paper_polysemous), bin)), 0
    ) as cutoff
from cumulative;
