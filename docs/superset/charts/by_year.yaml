slice_name: Candidate labels by year
viz_type: echarts_timeseries_bar
params:
  viz_type: echarts_timeseries_bar
  x_axis: year_label
  x_axis_sort_series: name
  x_axis_sort_series_ascending: true
  metrics: [Candidates]
  groupby: [category]
  adhoc_filters:
  - {expressionType: SQL, clause: WHERE, sqlExpression: is_subject}
  stack: Stack
  show_legend: true
  legendType: plain
  legendOrientation: right
  legendMargin: 185
  y_axis_format: ',d'
  truncate_metric: true
  rich_tooltip: true
  row_limit: 10000
uuid: 547ee8b1-e663-536f-9fd7-216dc8906990
dataset_uuid: a3baed71-d33f-596d-b6f5-613201a8013f
version: 1.0.0
