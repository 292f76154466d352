slice_name: Release
viz_type: table
params:
  viz_type: table
  query_mode: aggregate
  groupby: [model_version]
  metrics: [Works, Uncovered]
  show_cell_bars: false
  column_config:
    Works: {d3NumberFormat: ',d'}
    Uncovered: {d3NumberFormat: ',d'}
  allow_render_html: false
  color_pn: false
uuid: b3438861-9913-52ef-90a6-f9c46cb9667a
dataset_uuid: 2afbd106-edc1-570b-b186-4a94239bd7ca
version: 1.0.0
