# Reads the decided works of several audits as CSV, and prints each one's measures as the survey package has
# them, overall and in each subgroup.  A row stands for as many works as its column "works" says.
suppressPackageStartupMessages(library(survey))

ratios <- function(w) {
    judged <- w$codex != "abstain" & w$gemma != "abstain"
    right <- lapply(w[c("codex", "gemma")], `==`, w$verdict)
    measures <- list(accuracy_difference = list((right$codex - right$gemma) * judged, judged))
    if (any(w$stratum == "agreement"))
        return(measures)
    if (!all(w$verdict %in% c("yes", "no"))) {
        for (label in unique(c(w$verdict, w$codex, w$gemma))) {
            has <- w$verdict == label
            measures[[paste0("share", label)]] <- list(has, TRUE)
            for (who in names(right)) {
                gave <- w[[who]] == label
                measures[[paste0(who, "_precision", label)]] <- list(has & gave, gave)
                measures[[paste0(who, "_recall", label)]] <- list(has & gave, has)
            }
        }
        return(c(measures, list(codex_accuracy = list(right$codex, TRUE), gemma_accuracy = list(right$gemma, TRUE))))
    }
    yes <- w$verdict == "yes"
    says <- list(codex = w$codex == "yes", gemma = w$gemma == "yes")
    says <- c(says, list(consensus = says$codex & says$gemma, candidate = says$codex | says$gemma))
    for (who in names(says)) {
        measures[[paste0(who, "_precision")]] <- list(yes & says[[who]], says[[who]])
        measures[[paste0(who, "_recall")]] <- list(yes & says[[who]], yes)
    }
    c(measures, list(prevalence = list(yes, TRUE), total = list(yes, NULL)))
}

rows <- read.csv(file("stdin"), na.strings = character())
rows <- rows[rep(seq_len(nrow(rows)), rows$works), ]
for (sample in split(rows, rows$audit)) {
    design <- svydesign(ids = ~1, strata = ~stratum, fpc = ~stratum_size, data = sample)
    measures <- ratios(sample)
    for (subgroup in c("", unique(sample$subgroup))) {
        within <- as.numeric(subgroup == "" | sample$subgroup == subgroup)
        for (name in names(measures)) {
            part <- data.frame(part = within * measures[[name]][[1]])
            result <- if (name == "total") svytotal(part, design) else
                svyratio(part, data.frame(whole = within * measures[[name]][[2]]), design)
            cat(sprintf("%s,%s,%s,%.17g,%.17g\n", sample$audit[1], name, subgroup, coef(result), SE(result)))
        }
    }
}
