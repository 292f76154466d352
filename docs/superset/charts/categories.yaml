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
dataset_uuid: 79fe6f59-36bb-5a68-b380-30b1e287c394
version: 1.0.0
