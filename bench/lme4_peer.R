# Rscript lme4_peer.R one|all ROWS.csv: one fit, or the six of the report. Prints the seconds last.
suppressMessages(library(lme4))
arguments <- commandArgs(trailingOnly = TRUE)
rows <- read.csv(arguments[2], na.strings = "")
rows$one_type <- rows$one_type %in% c("true", "1")
full <- one_type ~ n_types + log_length + pi + (1 | lemma) + (1 | document_id)
seconds <- system.time(
  if (arguments[1] == "one") {
    cat(logLik(glmer(full, rows, binomial)), "\n")
  } else {
    for (keep in list(rows$paper == 1, rows$paper == 1 & rows$n_types > 1, rows$n_types > 1)) {
      for (model in list(full, update(full, . ~ . - pi))) glmer(model, rows[keep, ], binomial)
    }
  }
)
cat(seconds[["elapsed"]], "\n")
