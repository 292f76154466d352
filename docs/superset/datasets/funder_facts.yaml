table_name: funder_facts
schema: metacan
description: The names that the filter offers.
columns:
- {column_name: funder, type: TEXT}
metrics:
- {metric_name: Works, expression: count(*)}
uuid: 85d62d59-6765-52ec-bf38-b61bdd1fd008
database_uuid: 29b73bee-5b72-529f-995d-35a5cb17d2c8
version: 1.0.0
