table_name: teacher_confusion
schema: metacan
sql: |
  SELECT c.head, c.year, c.field, c.works,
         coalesce(chr(64 + x.ordinal) || '. ' || x.name_en, c.codex, 'unknown') AS codex,
         coalesce(chr(64 + y.ordinal), c.gemma, 'unknown') AS gemma
  FROM metacan.teacher_confusion AS c
  LEFT JOIN metacan.labels AS x ON x.head = c.head AND x.label = c.codex
  LEFT JOIN metacan.labels AS y ON y.head = c.head AND y.label = c.gemma
columns:
- {column_name: head, type: TEXT}
- {column_name: codex, type: TEXT}
- {column_name: gemma, type: TEXT}
- {column_name: year, type: INTEGER}
- {column_name: field, type: TEXT}
- {column_name: works, type: BIGINT}
metrics:
- {metric_name: Share of the row, expression: sum(works) / sum(sum(works)) OVER (PARTITION BY codex)}
uuid: 3a9d2aa3-8711-5841-b5f6-d8a85c40e734
database_uuid: 29b73bee-5b72-529f-995d-35a5cb17d2c8
version: 1.0.0
