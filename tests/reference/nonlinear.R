source("tests/reference/common.R")
suppressMessages({library(e1071); library(nnet)})
set.seed(1)
clinical <- plain(diabetes[names(diabetes) != "group"])
two <- factor(diabetes$group == "chemical")

machine <- function(x, y, kernel, cost) {
  learn <- seq_along(y) %% 3 > 0
  fit <- svm(x[learn, ], y[learn], kernel = kernel, cost = cost, tolerance = 1e-8)
  s <- fit$SV
  K <- switch(kernel, linear = tcrossprod(s), polynomial = (fit$gamma * tcrossprod(s))^3,
              radial = exp(-fit$gamma * as.matrix(dist(s))^2))
  b <- fit$coefs[, 1]
  list(said = as.character(predict(fit, x)), support = sort(fit$index),
       objective = if (nlevels(y) == 2) sum(abs(b)) - drop(b %*% K %*% b) / 2 else NA)
}
machines <- list()
for (kernel in c("linear", "polynomial", "radial")) for (cost in c(1, 30)) {
  machines[[paste("two", kernel, cost)]] <- machine(clinical, two, kernel, cost)
  machines[[paste("three", kernel, cost)]] <- machine(clinical, diabetes$group, kernel, cost)
  machines[[paste("wide", kernel, cost)]] <- machine(unname(leukemia$x[, 1:300]), factor(leukemia$y == "AML"), kernel, cost)
}

network <- function(y) {
  d <- data.frame(scale(clinical), y = y)
  fit <- nnet(y ~ ., d, size = 3, decay = 0.2, maxit = 8, trace = FALSE)
  ends <- replicate(20, nnet(y ~ ., d, size = 3, decay = 0.2, maxit = 2000, trace = FALSE), FALSE)
  best <- ends[[which.min(sapply(ends, `[[`, "value"))]]
  list(weights = fit$wts, objective = fit$value, best = best$wts, least = best$value)
}

x <- round(runif(45), 3); y <- round(sin(7 * x) + rnorm(45, sd = 0.3), 3); at <- seq(-0.1, 1.1, 0.1)
spline <- function(...) {
  fit <- smooth.spline(x, y, all.knots = TRUE, ...)
  list(lambda = fit$lambda, df = fit$df, fitted = predict(fit, at)$y)
}
local <- function(span, degree) {
  fit <- loess(y ~ x, span = span, degree = degree, surface = "direct", statistics = "exact")
  list(span = span, degree = degree, df = fit$trace.hat, fitted = unname(predict(fit, at)))
}
save_values(list(machines = machines, networks = list(two = network(two), three = network(diabetes$group)),
                 x = x, y = y, at = at, splines = list(spline(df = 4), spline(df = 12)), chosen = spline(cv = TRUE),
                 local = list(local(0.75, 2), local(0.3, 1), local(0.4, 2))),
            "nonlinear", c("e1071", "nnet"))
