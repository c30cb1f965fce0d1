-- How near `dominance` is to people's estimates in the table `norms`. No dominance counts as 1.
with compared as (
    select
        biggest / 100 as rated,
        dominance,
        rated between dominance_low and dominance_high as is_covered,
        dominance_high - dominance_low as width
    from norms
    left join homonymy using (lemma)
)

select
    (select frequency_source from settings) as source,
    count(*) as n_words,
    count_if(dominance is null) as n_without,
    round(corr(coalesce(dominance, 1), rated), 3) as r,
    round(corr(dominance, rated), 3) as r_where_given,
    round(avg(abs(coalesce(dominance, 1) - rated)), 3) as mean_error,
    round(avg(is_covered::int), 3) as in_interval,
    round(avg(width), 3) as mean_width
from compared;
