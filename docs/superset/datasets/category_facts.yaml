table_name: category_facts
schema: metacan
description: >-
  A row for each work and candidate category. A work may have several institutions, funders and cohorts,
  so those filters choose work ids, and no work counts twice in a category.
sql: |
  {# Superset's where_in doubles each percent sign and backslash, and so misses a name that has one. -#}
  {% macro chosen(column) -%}
    (E'{{ filter_values(column) | map('replace', '\\', '\\\\') | map('replace', "'", "''") | join("', E'") }}')
  {%- endmacro -%}
  {% set sources = {'institution': 'institution_facts', 'funder': 'funder_facts', 'cohort': 'cohort_works'} -%}
  SELECT * FROM metacan.category_facts
  {%- for column, view in sources.items() if filter_values(column, remove_filter=True) %}
  {{ 'WHERE' if loop.first else 'AND' }} work_id IN (
    SELECT work_id FROM metacan.{{ view }} WHERE {{ column }} IN {{ chosen(column) }})
  {%- endfor %}
columns:
- {column_name: category, type: TEXT, verbose_name: Category}
- {column_name: is_subject, type: BOOLEAN}
- {column_name: year, type: INTEGER, verbose_name: Year}
- {column_name: field, type: TEXT}
- {column_name: lang, type: TEXT, verbose_name: Language}
- {column_name: type, type: TEXT}
- {column_name: route_ca_aff, type: BOOLEAN}
- {column_name: route_ca_fund, type: BOOLEAN}
- {column_name: route_ca_venue, type: BOOLEAN}
- {column_name: route_about_ca, type: BOOLEAN}
- {column_name: design, type: TEXT, verbose_name: Consensus design, expression: "coalesce(study_design_consensus, 'no consensus')"}
- {column_name: year_label, type: TEXT, verbose_name: Year, expression: "coalesce(year::text, 'none')"}
- {column_name: field_label, type: TEXT, verbose_name: Field, expression: "coalesce(field, 'none')"}
metrics:
- {metric_name: Candidates, expression: count(*)}
- metric_name: Consensus
  description: NULL, not 0, unless both teachers decided on some candidate.
  expression: sum(CASE WHEN status = 'consensus' THEN 1 WHEN status IN ('codex_only', 'gemma_only') THEN 0 END)::integer
- {metric_name: Missed, expression: 'avg((NOT route_ca_aff)::integer)'}
uuid: a3baed71-d33f-596d-b6f5-613201a8013f
database_uuid: 29b73bee-5b72-529f-995d-35a5cb17d2c8
version: 1.0.0
