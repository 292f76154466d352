slice_name: Consensus study design by year
viz_type: echarts_timeseries_bar
params:
  viz_type: echarts_timeseries_bar
  x_axis: year_label
  x_axis_sort_series: name
  x_axis_sort_series_ascending: true
  metrics: [Works]
  groupby: [design]
  stack: Stack
  show_legend: true
  legendType: plain
  legendOrientation: right
  legendMargin: 185
  y_axis_format: ',d'
  truncate_metric: true
  rich_tooltip: true
  row_limit: 10000
uuid: e7bb093e-cc9e-5ff7-98c5-22bcc0c64c41
dataset_uuid: 2afbd106-edc1-570b-b186-4a94239bd7ca
version: 1.0.0
