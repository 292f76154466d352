table_name: top_disagreements
schema: metacan
columns:
- {column_name: scope, type: TEXT}
- {column_name: rank, type: INTEGER, verbose_name: Rank}
- {column_name: title_text, type: TEXT, verbose_name: Title, expression: 'regexp_replace(replace(title,
    ''<'', ''<'' || chr(8203)), ''^(?=[-=+@|])'', chr(8203))'}
- {column_name: strongest, type: TEXT, verbose_name: Strongest conflict, expression: 'top_head ||
    '': Codex says '' || codex || '', Gemma says '' || gemma'}
- {column_name: conflicts, type: INTEGER, verbose_name: Conflicts}
- {column_name: conflict_score, type: REAL, verbose_name: Score}
metrics: []
uuid: 8d0e5b7f-9e91-5296-bf91-86bd8c500be2
database_uuid: 29b73bee-5b72-529f-995d-35a5cb17d2c8
version: 1.0.0
