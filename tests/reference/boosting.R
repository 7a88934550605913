source("tests/reference/common.R")
suppressMessages(library(mboost))
slopes <- function(fit) unname(coef(fit, which = "")[-1])
linear <- glmboost(lpsa ~ ., prostate)
diabetes$group <- factor(diabetes$group == "chemical")
logistic <- glmboost(group ~ ., diabetes, family = Binomial(), control = boost_control(nu = 0.1 * log(2) / 4))

# gamboost's default is a P-spline. Here it is given smoothing splines on 22 knots, as ours are.
options(mboost_dftraceS = TRUE)
smoothing_spline <- function(x) {
  values <- sort(unique(x))
  knots <- values[round(seq(0, length(values) - 1, length.out = 22)) + 1]
  all <- c(rep(knots[1], 3), knots, rep(knots[22], 3))
  h <- diff(knots)
  simpson <- splines::splineDesign(all, c(knots[-22], knots[-22] + h / 2, knots[-1]), derivs = 2)
  buser(splines::splineDesign(all, x), crossprod(simpson * sqrt(c(h, 4 * h, h) / 6)), df = 4)
}
learners <- lapply(prostate[c("lcavol", "lweight", "age", "lbph")], smoothing_spline)
additive <- mboost_fit(learners, prostate$lpsa)
save_values(list(linear = list(coef = slopes(linear), fitted = unname(fitted(linear)), chosen = selected(linear)),
                 logistic = list(coef = 2 * slopes(logistic), fitted = c(predict(logistic, type = "response"))),
                 additive = c(additive$fitted())),
            "boosting", "mboost")
