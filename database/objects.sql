-- One row per table or view in the database, including the user's.
-- `name` is schema-qualified outside the main schema, and also inside it if it would otherwise
-- collide with another name.
with objects as (
    select database_name, schema_name, table_name, 'table' as kind, comment
    from duckdb_tables()
    union all
    select database_name, schema_name, view_name as table_name, 'view' as kind, comment
    from duckdb_views()
),

short_names as (
    select *, concat_ws('.', nullif(schema_name, 'main'), table_name) as short_name
    from objects
    where database_name = 'lexicon'
)

select
    case
        when count(*) over (partition by lower(short_name)) = 1 then short_name
        else schema_name || '.' || table_name
    end as name,
    kind,
    comment as description,
    schema_name,
    table_name
from short_names
order by kind, name;
