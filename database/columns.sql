-- One row per column of each table and view in the database.
select
    schema_name,
    table_name,
    column_name as name,
    lower(data_type) as type,
    comment as description
from duckdb_columns()
where database_name = 'lexicon'
order by schema_name, table_name, column_index;
