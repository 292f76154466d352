slice_name: 'Share of each group: corrected by an audit (blue, with its 95% interval) and by the machine (orange)'
viz_type: mixed_timeseries
params:
  viz_type: mixed_timeseries
  x_axis: group_name
  xAxisForceCategorical: true
  # Superset has no error bars, so the interval is a bar that stands on a transparent one.  It stacks
  # them by name, from Z to A, so keep the lower limit's name the later of the two.
  metrics: [Lower limit, Interval width]
  groupby: []
  seriesType: bar
  stack: true
  metrics_b: [Corrected share, 'Machine, uncorrected']
  groupby_b: []
  seriesTypeB: scatter
  markerEnabledB: true
  markerSizeB: 14
  yAxisIndex: 0
  yAxisIndexB: 0
  show_legend: false
  y_axis_format: .1~%
  y_axis_format_secondary: .1~%
  rich_tooltip: false
  row_limit: 50
  row_limit_b: 50
uuid: 0da14add-abe9-54ab-ae03-5b87f5f8345c
dataset_uuid: 54957656-adf8-58fa-9326-136e32d49a56
version: 1.0.0
