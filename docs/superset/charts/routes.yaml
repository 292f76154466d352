slice_name: Missed by an affiliation search
viz_type: table
params:
  viz_type: table
  query_mode: aggregate
  groupby: [category]
  metrics: [Candidates, Missed]
  order_desc: true
  show_cell_bars: false
  column_config:
    Candidates: {d3NumberFormat: ',d'}
    Missed: {d3NumberFormat: .0%}
  conditional_formatting:
  - {column: Missed, operator: '>', targetValue: 0, colorScheme: '#56b4e9'}
  allow_render_html: false
  color_pn: false
uuid: 3eb11d89-34f6-51dc-848c-d7efeed4cf6f
dataset_uuid: a3baed71-d33f-596d-b6f5-613201a8013f
version: 1.0.0
