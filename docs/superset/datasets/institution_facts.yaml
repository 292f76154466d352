table_name: institution_facts
schema: metacan
description: The names that the filter offers.
columns:
- {column_name: institution, type: TEXT}
metrics:
- {metric_name: Works, expression: count(*)}
uuid: 6310d626-7383-5d32-b3a3-94db8c455f19
database_uuid: 29b73bee-5b72-529f-995d-35a5cb17d2c8
version: 1.0.0
