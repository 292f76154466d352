table_name: route_coverage
schema: metacan
columns:
- {column_name: category, type: TEXT, verbose_name: Category}
metrics:
- {metric_name: Candidates, expression: sum(candidates)}
- {metric_name: Missed, expression: 'sum(candidates * invisible_to_affiliation_only::integer) / nullif(sum(candidates),
    0)'}
uuid: 0e0f3790-a873-5fbb-8e91-9e532a26c030
database_uuid: 29b73bee-5b72-529f-995d-35a5cb17d2c8
version: 1.0.0
