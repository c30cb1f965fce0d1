-- The source of counts for every word that has no ratings in force. One row.
-- It is the chosen source, or the build's default if the chosen one consists of ratings.
-- The default is valid even if it is empty, as with a wordnet without counts.
create or replace view source_in_force as
with counted as (
    select source
    from sense_counts
    semi join settings on source = frequency_source
    limit 1  -- noqa: AM09
)

select
    case
        when frequency_source in (value, counted.source) then frequency_source
        when frequency_source in (select sense_ratings.source from sense_ratings) then value
        else error('settings.frequency_source must be a source of sense_counts or sense_ratings.')
    end as count_source
from settings
left join metadata on key = 'built_frequency_source'
left join counted on true;

comment on view source_in_force is 'One row: the source of counts for words that are not rated.';
comment on column source_in_force.count_source is
'settings.frequency_source or, if that names ratings, the default source: `general` in English.';
