slice_name: 'Study design: for each label from Codex (rows), what Gemma says (columns)'
viz_type: heatmap_v2
params:
  viz_type: heatmap_v2
  x_axis: gemma_design
  groupby: codex_design
  metric: Share of the row
  sort_x_axis: alpha_asc
  sort_y_axis: alpha_desc
  normalize_across: heatmap
  normalized: false
  linear_color_scheme: superset_seq_1
  show_legend: false
  show_values: true
  show_percentage: false
  xscale_interval: 1
  yscale_interval: 1
  left_margin: auto
  bottom_margin: 20
  y_axis_format: .0%
  value_bounds: [0, 1]
  row_limit: 10000
uuid: 2db548e3-4d44-588c-9a89-7f95c810fbe5
dataset_uuid: 2afbd106-edc1-570b-b186-4a94239bd7ca
version: 1.0.0
