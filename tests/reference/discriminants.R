# Posteriors and discriminants from MASS, and neighbours from class.
source("tests/reference/common.R")
library(MASS)
library(class)
set.seed(1)

sets <- list(
  diabetes = list(x = as.matrix(diabetes[, -1]), y = diabetes$group),
  heart = list(x = as.matrix(heart[, c("age", "rest SBP", "cholesterol", "max HR")]), y = heart[[1]]),
  leukemia_4 = list(x = leukemia$x[, 1:4], y = leukemia$y),
  leukemia_40 = list(x = leukemia$x[, 1:40], y = leukemia$y),
  leukemia_all = leukemia
)

values <- lapply(sets, function(set) {
  test <- seq_along(set$y) %% 4 == 0
  x <- set$x[!test, ]
  y <- set$y[!test]
  K <- nlevels(y)
  priors <- list(default = as.vector(table(y)) / length(y), unequal = seq_len(K) / sum(seq_len(K)))
  fits <- lapply(priors, function(prior) {
    fit <- suppressWarnings(lda(x, y, prior = prior))
    said <- predict(fit, set$x[test, ])
    out <- list(lda = plain(said$posterior), scores = plain(said$x), trace = I(fit$svd^2 / sum(fit$svd^2)))
    if (ncol(x) < min(table(y))) out$qda <- plain(predict(qda(x, y, prior = prior), set$x[test, ])$posterior)
    out
  })
  fits$knn <- lapply(c("1" = 1, "3" = 3, "8" = 8), function(k) {
    # R breaks tied votes at random, so a tie shows as a case whose answer varies.
    runs <- replicate(60, as.character(knn(x, set$x[test, ], y, k)))
    list(label = runs[, 1], tied = apply(runs, 1, function(r) any(r != r[1])),
         share = attr(knn(x, set$x[test, ], y, k, prob = TRUE), "prob"))
  })
  fits
})
save_values(values, "discriminants", c("MASS", "class"))
