table_name: cohorts
schema: metacan
description: The cohorts that the filter offers. The facts hold one release, so those of another are left out.
sql: |
  SELECT cohort FROM metacan.cohorts
  WHERE model_version IN (SELECT model_version FROM metacan.teacher_agreement)
columns:
- {column_name: cohort, type: TEXT}
metrics: []
uuid: cb91073d-7dac-5672-a0b9-4e42b596c51b
database_uuid: 29b73bee-5b72-529f-995d-35a5cb17d2c8
version: 1.0.0
