-- The results of the agreement aggregates.

CREATE TYPE metacan.agreement_result AS (
    n bigint,
    observed double precision,
    kappa double precision,
    kappa_se double precision,
    kappa_low double precision,
    kappa_high double precision,
    kappa_max double precision,
    ac1 double precision,
    ac1_se double precision,
    jaccard double precision,
    positive_agreement double precision,
    note text
);
COMMENT ON TYPE metacan.agreement_result IS
    'what agreement() returns; an undefined figure is NULL, with the reason in note';

CREATE TYPE metacan.reliability_result AS (
    units bigint,
    observed double precision,
    fleiss_kappa double precision,
    krippendorff_alpha double precision,
    ac1 double precision,
    note text
);
COMMENT ON TYPE metacan.reliability_result IS
    'what reliability() returns; an undefined figure is NULL, with the reason in note';
