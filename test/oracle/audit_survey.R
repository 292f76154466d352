# Reads rows of metacan.audit_verdicts as CSV, and prints each measure as the survey package has it.
suppressPackageStartupMessages(library(survey))

sample <- transform(read.csv(file("stdin")),
                    yes = as.numeric(verdict == "yes"),
                    consensus = as.numeric(stratum == "consensus"),
                    candidate = as.numeric(!startsWith(stratum, "neither")))
design <- svydesign(ids = ~1, strata = ~stratum, fpc = ~stratum_size, data = sample)

measures <- list(
    prevalence = svymean(~yes, design),
    total = svytotal(~yes, design),
    consensus_precision = svymean(~yes, subset(design, consensus == 1)),
    consensus_recall = svyratio(~I(yes * consensus), ~yes, design),
    candidate_precision = svymean(~yes, subset(design, candidate == 1)),
    candidate_recall = svyratio(~I(yes * candidate), ~yes, design))
for (name in names(measures))
    cat(sprintf("%s %.17g %.17g\n", name, coef(measures[[name]]), SE(measures[[name]])))
