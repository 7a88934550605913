# t-tests, F statistics, and the curves of ROCR.
source("tests/reference/common.R")
library(ROCR)

genes <- leukemia$x[, seq(1, 3571, by = 20)]
aml <- leukemia$y == "AML"
tests <- function(x, group, equal) {
  each <- apply(x, 2, function(g) t.test(g[group], g[!group], var.equal = equal))
  lapply(c(t = "statistic", p = "p.value", df = "parameter"), function(part) unname(sapply(each, `[[`, part)))
}
tails <- expand.grid(t = c(0, 1e-6, 0.5, 1.7, 2, 5, 30), df = c(1, 2, 3.5, 70, 5000, 2e5))

curves <- lapply(c(age = "age", depression = "ST by exercise"), function(column) {
  scored <- prediction(heart[[column]], heart[[1]], label.ordering = c("absent", "present"))
  roc <- performance(scored, "tpr", "fpr")
  list(fpr = roc@x.values[[1]], tpr = roc@y.values[[1]], auc = performance(scored, "auc")@y.values[[1]],
       precision = performance(scored, "prec")@y.values[[1]][-1])
})

save_values(list(
  student = tests(genes, aml, TRUE), welch = tests(genes, aml, FALSE),
  tails = list(t = tails$t, df = tails$df, p = 2 * pt(-tails$t, tails$df)),
  f = unname(apply(genes, 2, function(g) oneway.test(g ~ leukemia$y, var.equal = TRUE)$statistic)),
  curves = curves
), "assessment", "ROCR")
