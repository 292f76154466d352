table_name: comparisons
schema: metacan
description: What the filter "Audited question" offers. An audit of a whole one-label head has one for each label.
sql: |
  SELECT DISTINCT audit || ': ' || coalesce(label, head) AS comparison FROM metacan.audit_groups
columns:
- {column_name: comparison, type: TEXT}
metrics: []
uuid: 993e0fed-eaa0-536d-9ce7-785f4d84f41f
database_uuid: 29b73bee-5b72-529f-995d-35a5cb17d2c8
version: 1.0.0
