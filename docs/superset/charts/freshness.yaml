slice_name: Freshness
viz_type: table
params:
  viz_type: table
  query_mode: aggregate
  groupby: [state]
  metrics: [Refreshed]
  show_cell_bars: false
  allow_render_html: false
  color_pn: false
uuid: ee612f8f-6708-5e07-a848-0a279b4a0cf7
dataset_uuid: 3c6c4ce6-f431-55e4-8a30-6a9c88622fcc
version: 1.0.0
