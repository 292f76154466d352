slice_name: Agreement (not accuracy), in the whole release or cohort
viz_type: table
params:
  viz_type: table
  query_mode: raw
  all_columns: [head, n, observed, kappa, interval, ac1]
  order_by_cols: ['["has_kappa", false]', '["kappa", false]', '["head", true]']
  show_cell_bars: false
  column_config:
    n: {d3NumberFormat: ',d'}
    observed: {d3NumberFormat: .1%}
    kappa: {d3NumberFormat: .2f}
    ac1: {d3NumberFormat: .2f}
  conditional_formatting:
  - {column: kappa, operator: '>', targetValue: 0, colorScheme: '#56b4e9'}
  allow_render_html: false
  color_pn: false
uuid: f03562b1-0851-543b-ba90-04a3c53969c2
dataset_uuid: 73c86184-424c-5554-80df-a715a2343541
version: 1.0.0
