-- Whether this database has links between senses, and how many rest on all the evidence. One row.
create or replace view link_status as
with links as (
    select
        count(*) as n_pairs,
        avg(is_covered::integer) as coverage,
        avg((same_meaning is not null)::integer) filter (where n_names = 0) as label_coverage
    from sense_links
)

select
    value = 'eng' as applies,
    case
        when value != 'eng'
            then 'the weights were fitted on English, and this lexicon is in another language'
    end as reason,
    n_pairs,
    coverage,
    label_coverage
from metadata
cross join links
where key = 'lexicon_language';

comment on view link_status is 'One row: whether sense_links and the views after it have rows.';
comment on column link_status.applies is 'Whether sense_links is filled, as it is for English.';
comment on column link_status.reason is 'Why sense_links is empty, or NULL.';
comment on column link_status.n_pairs is 'How many pairs of senses there are.';
comment on column link_status.coverage is 'The share of pairs that the shipped evidence covers.';
comment on column link_status.label_coverage is
'The share of pairs, names aside, whose two senses have labels.';
