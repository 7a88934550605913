source("tests/reference/common.R")
suppressMessages(library(glmnet))
glmnet.control(mxitnr = 1000, epsnr = 1e-12, mxit = 1000, pmin = 1e-14)

# glmnet divides its ridge term by the SD of y, so the response is scaled to make that 1.
sd_n <- function(y) sqrt(mean((y - mean(y))^2))
tight <- function(x, y, family, ...) {
  if (family == "gaussian") y <- y / sd_n(y)
  glmnet(x, y, family, thresh = 1e-22, maxit = 1e8, ...)
}
genes <- unname(leukemia$x[, 1:150])
clinical <- plain(diabetes[names(diabetes) != "group"])
tasks <- list(
  gaussian_tall = list(plain(prostate[names(prostate) != "lpsa"]), prostate$lpsa),
  gaussian_wide = list(genes, leukemia$x[, 200]),
  binomial_tall = list(clinical, diabetes$group == "chemical"),
  binomial_wide = list(genes, leukemia$y == "AML"),
  multinomial_tall = list(clinical, diabetes$group),
  multinomial_wide = list(genes, leukemia$y)
)
coefficients <- function(fit) {
  b <- coef(fit)
  if (is.list(b)) unname(lapply(b, function(each) t(plain(each)))) else list(t(plain(b)))
}
paths <- list()
for (name in names(tasks)) for (alpha in c(0, 0.5, 1)) {
  x <- tasks[[name]][[1]]; y <- tasks[[name]][[2]]; family <- sub("_.*", "", name)
  lambda <- c(0.2, 0.05, 0.01) * if (alpha == 0) 10 else 1
  fit <- tight(x, y, family, alpha = alpha, lambda = lambda)
  grid <- glmnet(x, if (family == "gaussian") y / sd_n(y) else y, family, alpha = alpha, thresh = 1e-12, maxit = 1e8)$lambda
  paths[[paste(name, alpha)]] <- list(lambda = lambda, coef = coefficients(fit), explained = fit$dev.ratio,
                                      df = fit$df, grid = grid[c(2, 5)], length = length(grid))
}

x <- genes[, 1:40]; y <- leukemia$y == "AML"
options <- tight(x, y, "binomial", alpha = 0.5, lambda = c(0.1, 0.02), standardize = FALSE,
                 weights = 1 + seq_along(y) %% 3, penalty.factor = c(0, 2:40 %% 4 + 1))

curves <- list()
for (each in list(c("binomial_wide", "deviance"), c("binomial_wide", "class"), c("binomial_wide", "mse"),
                  c("binomial_tall", "auc"), c("multinomial_tall", "deviance"),
                  c("multinomial_wide", "class"), c("gaussian_tall", "mse"), c("gaussian_wide", "mse"))) {
  x <- tasks[[each[1]]][[1]]; y <- tasks[[each[1]]][[2]]
  fit <- cv.glmnet(x, y, family = sub("_.*", "", each[1]), type.measure = each[2], thresh = 1e-22, maxit = 1e8,
                   lambda = 0.3 * 0.75^(0:14), foldid = seq_along(y) %% 5 + 1)
  curves[[paste(each, collapse = " ")]] <- lapply(fit[c("lambda", "cvm", "cvsd", "lambda.min", "lambda.1se")], unname)
}

unpenalised <- list(
  lm = plain(coef(summary(lm(lpsa ~ ., prostate)))),
  glm = plain(coef(summary(glm(diabetes$group == "chemical" ~ clinical, binomial, epsilon = 1e-14))))
)
save_values(list(paths = paths, options = coefficients(options), curves = curves, unpenalised = unpenalised),
            "linear", "glmnet")
