slice_name: Categories
viz_type: table
params:
  viz_type: table
  query_mode: aggregate
  groupby: [category]
  metrics: [Candidates, Consensus]
  order_desc: true
  show_cell_bars: false
  column_config:
    Candidates: {d3NumberFormat: ',d'}
    Consensus: {d3NumberFormat: ',d'}
  allow_render_html: false
  color_pn: false
uuid: 63edc84a-d884-55c1-82a0-11106129cc6d
dataset_uuid: a3baed71-d33f-596d-b6f5-613201a8013f
version: 1.0.0
