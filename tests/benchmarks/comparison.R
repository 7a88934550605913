# What `classics compare` does with seven methods, in R. X and y are given.
library(MASS); library(class); library(rpart)
y <- factor(y); K <- nlevels(y)
full <- rpart.control(minsplit = 2, minbucket = 1, cp = 0, xval = 0, maxcompete = 0, maxsurrogate = 0)

one_split <- function() {
  test <- unlist(lapply(split(seq_along(y), y), function(rows) sample(rows, round(length(rows) / 3))))
  label <- y[-test]; sizes <- tabulate(label); n <- length(label)
  means <- rowsum(X[-test, ], label) / sizes
  squares <- rowsum((X[-test, ] - means[label, ])^2, label)
  genes <- order(-colSums(sizes * sweep(means, 2, colMeans(X[-test, ]))^2) / colSums(squares))[1:40]
  x <- X[-test, genes]; new <- X[test, genes]; means <- means[, genes]; squares <- squares[, genes]

  diagonal <- function(variances) max.col(-sapply(1:K, function(k)
    colSums((t(new) - means[k, ])^2 / variances[k, ] + log(variances[k, ]))))
  profiles <- t(scale(t(x))); ks <- seq(1, 21, 2)
  k <- ks[which.min(sapply(ks, function(k) sum(knn.cv(profiles, label, k) != label)))]
  learning <- data.frame(x, label); testing <- data.frame(new)
  said <- function(tree, cases) match(predict(tree, cases, type = "class"), levels(y))
  tree <- rpart(label ~ ., learning, control = modifyList(full, list(xval = 10)))
  tree <- prune(tree, tree$cptable[which.min(tree$cptable[, "xerror"]), "CP"])
  vote <- function(boost) {
    votes <- matrix(0, length(test), K); weights <- rep(1 / n, n)
    for (round in 1:50) {
      drawn <- droplevels(learning[sample(n, n, TRUE, weights), ])
      if (nlevels(drawn$label) < 2) { weights <- rep(1 / n, n); next }  # rpart needs two classes
      member <- rpart(label ~ ., drawn, control = full)
      say <- 1
      if (boost) {
        wrong <- said(member, learning) != as.integer(label); e <- sum(weights[wrong])
        say <- max(log((K - 1) * (1 / (if (e > 0) e else 1 / (2 * n)) - 1)), 0)
        weights <- if (e > 0 && say > 0) prop.table(weights * exp(say * wrong)) else rep(1 / n, n)
      }
      votes <- votes + say * diag(K)[said(member, testing), ]
    }
    max.col(votes, "first")
  }
  mean(as.integer(y[test]) != cbind(
    predict(lda(x, label, prior = rep(1 / K, K)), new)$class,
    diagonal(matrix(colSums(squares) / (n - K), K, 40, byrow = TRUE)), diagonal(squares / (sizes - 1)),
    knn(profiles, t(scale(t(new))), label, k), said(tree, testing), vote(FALSE), vote(TRUE)))
}
run <- function() replicate(150, one_split())
loss <- mean
