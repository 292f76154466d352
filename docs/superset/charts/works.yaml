slice_name: 'The works behind the counts: the 100 with the strongest conflicts'
viz_type: table
params:
  viz_type: table
  query_mode: raw
  all_columns: [work_id, title_text, year, lang, design, strongest, conflict_score]
  order_by_cols: ['["conflict_score", false]', '["work_id", true]']
  row_limit: 100
  page_length: 0
  show_cell_bars: false
  column_config:
    conflict_score: {d3NumberFormat: .2f}
    year: {d3NumberFormat: d}
    title_text: {columnWidth: 500}
    strongest: {columnWidth: 480}
  allow_render_html: false
  color_pn: false
uuid: 98787745-9f3b-5eb4-aa44-5b87542bce0f
dataset_uuid: 2afbd106-edc1-570b-b186-4a94239bd7ca
version: 1.0.0
