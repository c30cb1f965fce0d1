-- How many known meanings with a share of 0.2 or more have an associate that people gave to the
-- word in the table `usf`.
with responses as (
    select cue as lemma, list(target) as targets from usf
    group by cue
)

select
    count(*) as n_meanings,
    round(avg(list_has_any(list_transform(associates, lambda w: lower(w)), targets)::int), 3)
        as with_associate
from meanings
inner join responses using (lemma)
where associates is not null and share >= 0.2;
