source("tests/reference/common.R")
suppressMessages({library(rpart); library(randomForest)})
set.seed(1)
names(heart)[names(heart) == "diameter narrowing"] <- "y"
heart <- cbind(heart[setdiff(names(heart), "y")], y = heart$y)

# A made-up table with three classes, two categorical columns and a tenth of its cells missing.
n <- 400
y <- sample(3, n, replace = TRUE)
common <- rnorm(n)
made <- data.frame(sapply(1:4, function(j) round((y == j) * 1.5 + common + rnorm(n), 3)))
for (j in c("u", "v")) made[[j]] <- factor(letters[(round(y + common + rnorm(n)) * 3) %% 7 + 1])
complete <- cbind(made, y = factor(y))
for (j in 1:6) made[sample(n, n / 10), j] <- NA
made$y <- factor(y)

describe <- function(data, parms = list(split = "gini"), weights = rep(1, nrow(data)), depth = 3) {
  folds <- seq_len(nrow(data)) %% 5 + 1
  fit <- rpart(y ~ ., data, weights = weights, parms = parms, cp = -1, maxcompete = 0,
               minsplit = 30, minbucket = 10, maxdepth = depth, xval = folds)
  pruned <- rpart(y ~ ., data, weights = weights, parms = parms, cp = 0,
                  minsplit = 30, minbucket = 10, maxdepth = depth, xval = folds)
  splits <- data.frame(name = rownames(fit$splits), fit$splits, row.names = NULL)
  list(nodes = as.numeric(rownames(fit$frame)), n = fit$frame$n, leaf = unname(fit$where),
       surrogates = fit$frame$nsurrogate, splits = splits, weights = weights,
       probabilities = plain(predict(fit)), class = as.character(predict(fit, type = "class")),
       importance = as.list(fit$variable.importance), table = as.data.frame(pruned$cptable))
}
names(diabetes)[names(diabetes) == "group"] <- "y"
trees <- list(
  diabetes = describe(diabetes, depth = 2),
  heart = describe(heart),
  heart_loss = describe(heart, list(prior = c(0.7, 0.3), loss = matrix(c(0, 4, 1, 0), 2))),
  complete = describe(complete),
  entropy = describe(complete, list(split = "information")),
  incomplete = describe(made),
  weighted = describe(made, weights = round(runif(n, 0.5, 2), 3))
)

# Twenty forests show how much the figures vary from one seed to the next.
forests <- sapply(1:20, function(run) {
  fit <- randomForest(y ~ ., diabetes, importance = TRUE, proximity = TRUE, oob.prox = FALSE)
  c(fit$err.rate[500, "OOB"], fit$importance[, c("MeanDecreaseAccuracy", "overt", "MeanDecreaseGini")],
    fit$importanceSD[, "MeanDecreaseAccuracy"], mean(fit$proximity), max(outlier(fit)))
})
save_values(list(made = as.list(made), complete = as.list(complete), trees = trees,
                 forest = list(mean = unname(rowMeans(forests)), sd = unname(apply(forests, 1, sd)))),
            "trees", c("rpart", "randomForest"))
