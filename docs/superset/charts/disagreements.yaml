slice_name: Top disagreements
viz_type: table
params:
  viz_type: table
  query_mode: raw
  all_columns: [rank, title_text, strongest, conflicts, conflict_score]
  order_by_cols: ['["rank", true]']
  adhoc_filters:
  - {expressionType: SQL, clause: WHERE, sqlExpression: scope = 'overall'}
  row_limit: 100
  page_length: 0
  show_cell_bars: false
  column_config:
    conflict_score: {d3NumberFormat: .2f}
    title_text: {columnWidth: 400}
  allow_render_html: false
  color_pn: false
uuid: 98787745-9f3b-5eb4-aa44-5b87542bce0f
dataset_uuid: 8d0e5b7f-9e91-5296-bf91-86bd8c500be2
version: 1.0.0
