table_name: work_facts
schema: metacan
description: >-
  A row for each work. A work may have several institutions, funders, categories and cohorts, so those
  filters choose work ids, and no work counts twice. The view of one name already has a row for each of
  its works, and is read instead of the join.
sql: |
  {# Superset's where_in doubles each percent sign and backslash, and so misses a name that has one. -#}
  {% macro chosen(column) -%}
    (E'{{ filter_values(column) | map('replace', '\\', '\\\\') | map('replace', "'", "''") | join("', E'") }}')
  {%- endmacro -%}
  {% set sources = {'institution': 'institution_facts', 'funder': 'funder_facts',
                    'category': 'category_facts', 'cohort': 'cohort_works'} -%}
  {% set single = namespace(column=none) -%}
  {% for column in ['category', 'funder', 'institution'] if filter_values(column) | length == 1 -%}
    {% set single.column = column -%}
  {% endfor -%}
  SELECT * FROM metacan.{{ sources.get(single.column, 'work_facts') }}
  {%- for column, view in sources.items() if filter_values(column, remove_filter=True) %}
  {{ 'WHERE' if loop.first else 'AND' }}
    {%- if column == single.column %} {{ column }} IN {{ chosen(column) }}
    {%- else %} work_id IN (SELECT work_id FROM metacan.{{ view }} WHERE {{ column }} IN {{ chosen(column) }})
    {%- endif %}
  {%- endfor %}
columns:
- {column_name: work_id, type: TEXT, verbose_name: Work}
- {column_name: model_version, type: TEXT, verbose_name: Model version}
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
- {column_name: codex_design, type: TEXT, expression: "replace(study_design_codex, '_', ' ')"}
- column_name: gemma_design
  type: TEXT
  description: Its last word is on a line of its own, so that twelve fit. Superset draws lines half as high as their text.
  expression: chr(10) || replace(regexp_replace(study_design_gemma, '_([a-z]+)$', repeat(chr(10), 2) || '\1'), '_', ' ')
- {column_name: conflict_score, type: REAL, verbose_name: Score}
- column_name: title_text
  type: TEXT
  verbose_name: Title
  expression: >-
    (SELECT regexp_replace(replace(title, '<', '<' || chr(8203)), '^(?=[-=+@|])', chr(8203))
    FROM metacan.works AS w WHERE w.work_id = virtual_table.work_id)
- column_name: strongest
  type: TEXT
  verbose_name: Strongest conflict
  expression: >-
    (SELECT p.top_head || ': Codex says ' || top_codex || ', Gemma says ' || top_gemma
    FROM metacan.work_predictions AS p
    WHERE p.work_id = virtual_table.work_id AND p.model_version = virtual_table.model_version)
metrics:
- {metric_name: Works, expression: count(*)}
- {metric_name: Uncovered, expression: 'sum(is_uncovered::integer)'}
- metric_name: Share of the row
  expression: count(*) / sum(count(*)) OVER (PARTITION BY replace(study_design_codex, '_', ' '))
uuid: 2afbd106-edc1-570b-b186-4a94239bd7ca
database_uuid: 29b73bee-5b72-529f-995d-35a5cb17d2c8
version: 1.0.0
