-- The uses of each sense: by the ratings if its word is rated, and otherwise by the counts.
-- One row per sense that has a use.
create or replace view counts_in_force as
with uses as (
    select sense_key, n
    from sense_counts
    anti join ratings_in_force using (sense_key)
    where sense_counts.source = (select count_source from source_in_force)
    union all
    select sense_key, n from ratings_in_force
)

select sense_key, n
from uses
where n > 0 and isfinite(n);

comment on view counts_in_force is 'One row per sense that occurs in settings.frequency_source.';
