# Reads the decided works of audits with groups as CSV, and prints each group's share of each label and their
# contrasts with the first group, as the survey package has them.
suppressPackageStartupMessages(library(survey))

rows <- read.csv(file("stdin"), colClasses = c(group_name = "character"))
for (sample in split(rows, rows$audit)) {
    groups <- sort(unique(sample$group_name))
    positions <- as.numeric(substr(groups, 1, 4))
    centred <- positions - mean(positions)
    for (label in setdiff(sample$verdict, "no")) {
        sample$has <- as.numeric(sample$verdict == label)
        design <- svydesign(ids = ~1, strata = ~stratum, fpc = ~stratum_size, data = sample)
        shares <- svyby(~has, ~group_name, design, svymean, covmat = TRUE)
        show <- function(measure, group, contrast) {
            result <- svycontrast(shares, contrast)
            cat(sprintf("%s,%s,%s,%s,%.17g,%.17g\n", sample$audit[1], measure, label, group, coef(result), SE(result)))
        }
        for (group in groups) {
            show("share", group, as.numeric(groups == group))
            show("difference", group, (groups == group) - (groups == groups[1]))
            show("ratio", group, call("/", as.name(group), as.name(groups[1])))
        }
        show("trend", "", centred / sum(centred^2))
    }
}
