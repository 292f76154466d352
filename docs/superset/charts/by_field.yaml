slice_name: Candidate labels by field
viz_type: echarts_timeseries_bar
params:
  viz_type: echarts_timeseries_bar
  orientation: horizontal
  x_axis: field_label
  x_axis_sort_series: sum
  x_axis_sort_series_ascending: true
  metrics: [Candidates]
  groupby: [category]
  adhoc_filters:
  - {expressionType: SQL, clause: WHERE, sqlExpression: is_subject}
  stack: Stack
  show_legend: false
  y_axis_format: ~s
  truncate_metric: true
  rich_tooltip: true
  row_limit: 10000
uuid: 1beb9efd-b0c4-5053-b79a-3bb7cb2d57d5
dataset_uuid: a3baed71-d33f-596d-b6f5-613201a8013f
version: 1.0.0
