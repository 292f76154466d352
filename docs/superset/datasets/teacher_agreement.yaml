table_name: teacher_agreement
schema: metacan
sql: |
  {# Superset's where_in doubles each percent sign and backslash, and so misses a name that has one. -#}
  {% macro chosen(column) -%}
    (E'{{ filter_values(column) | map('replace', '\\', '\\\\') | map('replace', "'", "''") | join("', E'") }}')
  {%- endmacro -%}
  {% if filter_values('cohort', remove_filter=True) -%}
  SELECT * FROM metacan.cohort_agreement WHERE cohort IN {{ chosen('cohort') }}
  {%- else -%}
  SELECT * FROM metacan.teacher_agreement
  {%- endif %}
columns:
- {column_name: head, type: TEXT, verbose_name: Head}
- {column_name: n, type: BIGINT, verbose_name: Both decided}
- {column_name: observed, type: DOUBLE PRECISION, verbose_name: Agree}
- {column_name: kappa, type: DOUBLE PRECISION, verbose_name: Kappa}
- {column_name: ac1, type: DOUBLE PRECISION, verbose_name: AC1}
- {column_name: has_kappa, type: BOOLEAN, expression: kappa IS NOT NULL}
- {column_name: interval, type: TEXT, verbose_name: 95% interval, expression: 'CASE WHEN NOT assessable
    THEN ''Codex abstains'' ELSE round(kappa_low::numeric, 2) || '' to '' || round(kappa_high::numeric,
    2) END'}
metrics: []
uuid: 73c86184-424c-5554-80df-a715a2343541
database_uuid: 29b73bee-5b72-529f-995d-35a5cb17d2c8
version: 1.0.0
