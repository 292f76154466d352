dashboard_title: 'MétaCan: what two models say, and where they differ'
slug: metacan
published: true
css: |
  .dashboard-markdown .dashboard-component-chart-holder { background: #fff4d6; }
position:
  DASHBOARD_VERSION_KEY: v2
  ROOT_ID:
    id: ROOT_ID
    type: ROOT
    children: [GRID_ID]
  GRID_ID:
    id: GRID_ID
    type: GRID
    children: [ROW-1, ROW-2, ROW-3, ROW-4, ROW-5, ROW-6]
  ROW-1:
    id: ROW-1
    type: ROW
    children: [MARKDOWN-caveat, CHART-release, CHART-freshness]
    meta: {background: BACKGROUND_TRANSPARENT}
  MARKDOWN-caveat:
    id: MARKDOWN-caveat
    type: MARKDOWN
    children: []
    meta:
      width: 5
      height: 25
      code: >-
        **Every label is an unvalidated machine label, and the two models are not equal judges.** In the live
        release "Codex" is a student model, trained to imitate Codex and cut to a quota; it read the title,
        abstract and venue. Gemma read no abstract, but saw the title, year, language, type, venue, topic and
        field, so charts by those partly show its inputs. A candidate has a yes from either, a consensus from
        both. A count is not a prevalence, and an abstention is not a no: N/A marks what cannot be assessed.
  CHART-release:
    id: CHART-release
    type: CHART
    children: []
    meta: {width: 4, height: 25, chartId: 1, uuid: b3438861-9913-52ef-90a6-f9c46cb9667a}
  CHART-freshness:
    id: CHART-freshness
    type: CHART
    children: []
    meta: {width: 3, height: 25, chartId: 2, uuid: ee612f8f-6708-5e07-a848-0a279b4a0cf7}
  ROW-2:
    id: ROW-2
    type: ROW
    children: [CHART-categories, CHART-by_year, CHART-routes]
    meta: {background: BACKGROUND_TRANSPARENT}
  CHART-categories:
    id: CHART-categories
    type: CHART
    children: []
    meta: {width: 3, height: 45, chartId: 3, uuid: 63edc84a-d884-55c1-82a0-11106129cc6d}
  CHART-by_year:
    id: CHART-by_year
    type: CHART
    children: []
    meta: {width: 6, height: 45, chartId: 4, uuid: 547ee8b1-e663-536f-9fd7-216dc8906990}
  CHART-routes:
    id: CHART-routes
    type: CHART
    children: []
    meta: {width: 3, height: 45, chartId: 6, uuid: 3eb11d89-34f6-51dc-848c-d7efeed4cf6f}
  ROW-3:
    id: ROW-3
    type: ROW
    children: [COLUMN-audit, CHART-agreement]
    meta: {background: BACKGROUND_TRANSPARENT}
  COLUMN-audit:
    id: COLUMN-audit
    type: COLUMN
    children: [CHART-corrected, CHART-corrected_figures]
    meta: {width: 7, background: BACKGROUND_TRANSPARENT}
  CHART-corrected:
    id: CHART-corrected
    type: CHART
    children: []
    meta: {width: 7, height: 39, chartId: 11, uuid: 0da14add-abe9-54ab-ae03-5b87f5f8345c}
  CHART-corrected_figures:
    id: CHART-corrected_figures
    type: CHART
    children: []
    meta: {width: 7, height: 31, chartId: 12, uuid: 39850b99-c421-52cb-890b-423f37203fb0}
  CHART-agreement:
    id: CHART-agreement
    type: CHART
    children: []
    meta: {width: 5, height: 72, chartId: 8, uuid: f03562b1-0851-543b-ba90-04a3c53969c2}
  ROW-4:
    id: ROW-4
    type: ROW
    children: [CHART-confusion]
    meta: {background: BACKGROUND_TRANSPARENT}
  CHART-confusion:
    id: CHART-confusion
    type: CHART
    children: []
    meta: {width: 12, height: 58, chartId: 7, uuid: 2db548e3-4d44-588c-9a89-7f95c810fbe5}
  ROW-5:
    id: ROW-5
    type: ROW
    children: [CHART-design_by_year, CHART-by_field]
    meta: {background: BACKGROUND_TRANSPARENT}
  CHART-by_field:
    id: CHART-by_field
    type: CHART
    children: []
    meta: {width: 5, height: 68, chartId: 5, uuid: 1beb9efd-b0c4-5053-b79a-3bb7cb2d57d5}
  CHART-design_by_year:
    id: CHART-design_by_year
    type: CHART
    children: []
    meta: {width: 7, height: 68, chartId: 10, uuid: e7bb093e-cc9e-5ff7-98c5-22bcc0c64c41}
  ROW-6:
    id: ROW-6
    type: ROW
    children: [CHART-works]
    meta: {background: BACKGROUND_TRANSPARENT}
  CHART-works:
    id: CHART-works
    type: CHART
    children: []
    meta: {width: 12, height: 45, chartId: 9, uuid: 98787745-9f3b-5eb4-aa44-5b87542bce0f}
metadata:
  cross_filters_enabled: false
  label_colors: {metaresearch: '#1f5fa8', sts: '#e69f00', scholarly_communication: '#56b4e9', bibliometrics: '#009e73',
    open_science: '#cc79a7', research_integrity: '#d55e00', metaepi_broad: '#8a8f98', metaepi_narrow: '#222222',
    no consensus: '#d9dce1', Lower limit: transparent, Interval width: '#c6dcf2',
    Corrected share: '#1f5fa8', 'Machine, uncorrected': '#e69f00'}
  native_filter_configuration:
  - id: NATIVE_FILTER-cohort
    name: Cohort
    type: NATIVE_FILTER
    filterType: filter_select
    targets: [{datasetUuid: cb91073d-7dac-5672-a0b9-4e42b596c51b, column: {name: cohort}}]
    controlValues: {multiSelect: false}
    defaultDataMask: {extraFormData: {}, filterState: {}}
    cascadeParentIds: []
    scope: {rootPath: [ROOT_ID], excluded: [2, 11, 12]}
  - id: NATIVE_FILTER-comparison
    name: Audited question
    type: NATIVE_FILTER
    filterType: filter_select
    targets: [{datasetUuid: 993e0fed-eaa0-536d-9ce7-785f4d84f41f, column: {name: comparison}}]
    controlValues: {multiSelect: false}
    defaultDataMask: {extraFormData: {}, filterState: {}}
    cascadeParentIds: []
    scope: {rootPath: [ROOT_ID], excluded: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10]}
  - id: NATIVE_FILTER-year
    name: Year
    type: NATIVE_FILTER
    filterType: filter_select
    targets: [{datasetUuid: 2afbd106-edc1-570b-b186-4a94239bd7ca, column: {name: year}}]
    controlValues: {multiSelect: true}
    defaultDataMask: {extraFormData: {}, filterState: {}}
    cascadeParentIds: []
    scope: {rootPath: [ROOT_ID], excluded: [2, 8, 11, 12]}
  - id: NATIVE_FILTER-field
    name: Field
    type: NATIVE_FILTER
    filterType: filter_select
    targets: [{datasetUuid: 2afbd106-edc1-570b-b186-4a94239bd7ca, column: {name: field}}]
    controlValues: {multiSelect: true}
    defaultDataMask: {extraFormData: {}, filterState: {}}
    cascadeParentIds: []
    scope: {rootPath: [ROOT_ID], excluded: [2, 8, 11, 12]}
  - id: NATIVE_FILTER-lang
    name: Language
    type: NATIVE_FILTER
    filterType: filter_select
    targets: [{datasetUuid: 2afbd106-edc1-570b-b186-4a94239bd7ca, column: {name: lang}}]
    controlValues: {multiSelect: true}
    defaultDataMask: {extraFormData: {}, filterState: {}}
    cascadeParentIds: []
    scope: {rootPath: [ROOT_ID], excluded: [2, 8, 11, 12]}
  - id: NATIVE_FILTER-type
    name: Type
    type: NATIVE_FILTER
    filterType: filter_select
    targets: [{datasetUuid: 2afbd106-edc1-570b-b186-4a94239bd7ca, column: {name: type}}]
    controlValues: {multiSelect: true}
    defaultDataMask: {extraFormData: {}, filterState: {}}
    cascadeParentIds: []
    scope: {rootPath: [ROOT_ID], excluded: [2, 8, 11, 12]}
  - id: NATIVE_FILTER-institution
    name: Institution
    type: NATIVE_FILTER
    filterType: filter_select
    targets: [{datasetUuid: 6310d626-7383-5d32-b3a3-94db8c455f19, column: {name: institution}}]
    controlValues: {multiSelect: true, searchAllOptions: true, sortAscending: false}
    sortMetric: Works
    adhoc_filters: [{expressionType: SQL, clause: WHERE, sqlExpression: institution IS NOT NULL}]
    defaultDataMask: {extraFormData: {}, filterState: {}}
    cascadeParentIds: []
    scope: {rootPath: [ROOT_ID], excluded: [2, 8, 11, 12]}
  - id: NATIVE_FILTER-funder
    name: Funder
    type: NATIVE_FILTER
    filterType: filter_select
    targets: [{datasetUuid: 85d62d59-6765-52ec-bf38-b61bdd1fd008, column: {name: funder}}]
    controlValues: {multiSelect: true, searchAllOptions: true, sortAscending: false}
    sortMetric: Works
    adhoc_filters: [{expressionType: SQL, clause: WHERE, sqlExpression: funder IS NOT NULL}]
    defaultDataMask: {extraFormData: {}, filterState: {}}
    cascadeParentIds: []
    scope: {rootPath: [ROOT_ID], excluded: [2, 8, 11, 12]}
  - id: NATIVE_FILTER-category
    name: Candidate category
    type: NATIVE_FILTER
    filterType: filter_select
    targets: [{datasetUuid: a3baed71-d33f-596d-b6f5-613201a8013f, column: {name: category}}]
    controlValues: {multiSelect: true}
    defaultDataMask: {extraFormData: {}, filterState: {}}
    cascadeParentIds: []
    scope: {rootPath: [ROOT_ID], excluded: [2, 8, 11, 12]}
  - id: NATIVE_FILTER-design
    name: Consensus design
    type: NATIVE_FILTER
    filterType: filter_select
    targets: [{datasetUuid: 2afbd106-edc1-570b-b186-4a94239bd7ca, column: {name: design}}]
    controlValues: {multiSelect: true}
    defaultDataMask: {extraFormData: {}, filterState: {}}
    cascadeParentIds: []
    scope: {rootPath: [ROOT_ID], excluded: [2, 8, 11, 12]}
  - id: NATIVE_FILTER-route_ca_aff
    name: Route by affiliation
    type: NATIVE_FILTER
    filterType: filter_select
    targets: [{datasetUuid: 2afbd106-edc1-570b-b186-4a94239bd7ca, column: {name: route_ca_aff}}]
    controlValues: {multiSelect: false}
    defaultDataMask: {extraFormData: {}, filterState: {}}
    cascadeParentIds: []
    scope: {rootPath: [ROOT_ID], excluded: [2, 8, 11, 12]}
  - id: NATIVE_FILTER-route_ca_fund
    name: Route by funder
    type: NATIVE_FILTER
    filterType: filter_select
    targets: [{datasetUuid: 2afbd106-edc1-570b-b186-4a94239bd7ca, column: {name: route_ca_fund}}]
    controlValues: {multiSelect: false}
    defaultDataMask: {extraFormData: {}, filterState: {}}
    cascadeParentIds: []
    scope: {rootPath: [ROOT_ID], excluded: [2, 8, 11, 12]}
  - id: NATIVE_FILTER-route_ca_venue
    name: Route by venue
    type: NATIVE_FILTER
    filterType: filter_select
    targets: [{datasetUuid: 2afbd106-edc1-570b-b186-4a94239bd7ca, column: {name: route_ca_venue}}]
    controlValues: {multiSelect: false}
    defaultDataMask: {extraFormData: {}, filterState: {}}
    cascadeParentIds: []
    scope: {rootPath: [ROOT_ID], excluded: [2, 8, 11, 12]}
  - id: NATIVE_FILTER-route_about_ca
    name: Route as about Canada
    type: NATIVE_FILTER
    filterType: filter_select
    targets: [{datasetUuid: 2afbd106-edc1-570b-b186-4a94239bd7ca, column: {name: route_about_ca}}]
    controlValues: {multiSelect: false}
    defaultDataMask: {extraFormData: {}, filterState: {}}
    cascadeParentIds: []
    scope: {rootPath: [ROOT_ID], excluded: [2, 8, 11, 12]}
uuid: 63c1c241-d62a-5f45-8500-edeedee1ac25
version: 1.0.0
