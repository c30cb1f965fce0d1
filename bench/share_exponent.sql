-- Cross-validate the exponent that calibrates the labelled shares, against the table `norms`.
-- Each word is scored with the exponent that has the least squared error on the other folds.
with labelled_meanings as (
    select
        lemma,
        sum(share) as share,
        sum(sum(sense_labels.share)) over (partition by lemma, entry) as entry_share
    from sense_labels
    group by lemma, entry, meaning
),

meaning_shares as (
    select lemma, tenths / 10 as exponent, share * entry_share ^ (tenths / 10 - 1) as weight
    from labelled_meanings
    cross join range(3, 11) as exponents (tenths)
    where share > 0
),

estimates as (
    select lemma, fold, exponent, biggest / 100 as rated, max(weight) / sum(weight) as dominance
    from meaning_shares
    inner join norms using (lemma)
    group by lemma, fold, exponent, biggest
),

chosen as (
    select folds.fold, exponent
    from range(5) as folds (fold)
    inner join estimates on folds.fold != estimates.fold
    group by folds.fold, exponent
    qualify row_number() over (partition by folds.fold order by avg((dominance - rated) ^ 2)) = 1
)

select list(distinct exponent) as exponents, round(corr(dominance, rated), 3) as cross_validated_r
from estimates
inner join chosen using (fold, exponent);
