# Prints the seconds that nls.lm takes to fit each row of a file, from one start.
library(minpack.lm)
curves <- as.matrix(read.table(commandArgs(trailingOnly = TRUE)[1]))
dimnames(curves) <- NULL
lag <- seq_len(ncol(curves)) - 1
residuals <- function(p, y) p[1] * exp(-(lag / p[3])^p[2]) + 1 - p[1] - y
fit_all <- function() for (i in seq_len(nrow(curves))) {
  suppressWarnings(nls.lm(c(0.9, 0.3, 1), c(0, 1e-3, 1e-12), c(1, 1, Inf), residuals, y = curves[i, ]))
}
cat(median(replicate(3, system.time(fit_all())[["elapsed"]])))
