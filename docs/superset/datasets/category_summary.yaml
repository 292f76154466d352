table_name: category_summary
schema: metacan
columns:
- {column_name: category, type: TEXT, verbose_name: Category}
- {column_name: year, type: INTEGER}
- {column_name: field, type: TEXT}
- {column_name: is_subject, type: BOOLEAN}
- {column_name: model_version, type: TEXT, verbose_name: Model version}
- {column_name: year_label, type: TEXT, verbose_name: Year, expression: 'coalesce(year::text, ''none'')'}
- {column_name: field_label, type: TEXT, verbose_name: Field, expression: 'coalesce(field, ''none'')'}
metrics:
- {metric_name: Candidates, expression: sum(candidates)}
- {metric_name: Consensus, expression: sum(consensus)}
- {metric_name: Works, expression: sum(works) FILTER (WHERE category = 'metaresearch')}
- {metric_name: Uncovered, expression: sum(uncovered) FILTER (WHERE category = 'metaresearch')}
uuid: 79fe6f59-36bb-5a68-b380-30b1e287c394
database_uuid: 29b73bee-5b72-529f-995d-35a5cb17d2c8
version: 1.0.0
