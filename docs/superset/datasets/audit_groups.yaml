table_name: audit_groups
schema: metacan
description: >-
  The groups of one audited question, since the shares of two cannot be mixed. Unless the filter names
  one, it is the first by name that has an estimate.
sql: |
  {% set chosen = filter_values('comparison', remove_filter=True) | first | default('') -%}
  WITH groups AS (SELECT audit || ': ' || coalesce(label, head) AS comparison, * FROM metacan.audit_groups)
  SELECT * FROM groups WHERE comparison =
  {%- if chosen %} E'{{ chosen | replace('\\', '\\\\') | replace("'", "''") }}'
  {%- else %} (SELECT comparison FROM groups ORDER BY estimate IS NULL, comparison LIMIT 1)
  {%- endif %}
columns:
- {column_name: comparison, type: TEXT, verbose_name: Audited question}
- {column_name: group_name, type: TEXT, verbose_name: Group}
- {column_name: position, type: NUMERIC}
- {column_name: sampled, type: BIGINT, verbose_name: Sampled}
- {column_name: estimate, type: DOUBLE PRECISION, verbose_name: Corrected}
- {column_name: machine_estimate, type: DOUBLE PRECISION, verbose_name: Machine}
- column_name: interval
  type: TEXT
  verbose_name: 95% interval
  expression: >-
    coalesce(round(100 * low::numeric, 1) || ' to ' || round(100 * high::numeric, 1), note)
metrics:
- {metric_name: Corrected share, expression: max(estimate)}
- {metric_name: 'Machine, uncorrected', expression: max(machine_estimate)}
- {metric_name: Lower limit, expression: max(low)}
- {metric_name: Interval width, expression: max(high - low)}
uuid: 54957656-adf8-58fa-9326-136e32d49a56
database_uuid: 29b73bee-5b72-529f-995d-35a5cb17d2c8
version: 1.0.0
