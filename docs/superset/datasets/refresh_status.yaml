table_name: refresh_status
schema: metacan
columns:
- {column_name: state, type: TEXT, verbose_name: Facts, expression: CASE WHEN last_error IS NOT
    NULL THEN 'last run failed' WHEN is_stale THEN 'STALE' ELSE 'up to date' END}
metrics:
- {metric_name: Refreshed, expression: 'to_char(min(refreshed_at), ''YYYY-MM-DD HH24:MI TZ'')'}
uuid: 3c6c4ce6-f431-55e4-8a30-6a9c88622fcc
database_uuid: 29b73bee-5b72-529f-995d-35a5cb17d2c8
version: 1.0.0
