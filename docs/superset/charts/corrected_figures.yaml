slice_name: The audit's figures
viz_type: table
params:
  viz_type: table
  query_mode: raw
  all_columns: [comparison, group_name, sampled, estimate, interval, machine_estimate]
  order_by_cols: ['["position", true]', '["group_name", true]']
  show_cell_bars: false
  column_config:
    estimate: {d3NumberFormat: .1%, d3SmallNumberFormat: .1%}
    machine_estimate: {d3NumberFormat: .1%, d3SmallNumberFormat: .1%}
  allow_render_html: false
  color_pn: false
uuid: 39850b99-c421-52cb-890b-423f37203fb0
dataset_uuid: 54957656-adf8-58fa-9326-136e32d49a56
version: 1.0.0
