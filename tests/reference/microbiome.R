# Needs the downloaded file: CLASSICS_DATA=folder Rscript tests/reference/microbiome.R
# Only summaries of the fits are saved, since the data are not ours to redistribute.
source("tests/reference/common.R")
suppressMessages(library(glmnet))
glmnet.control(mxitnr = 1000, epsnr = 1e-12, pmin = 1e-14)
files <- c(tempfile(), tempfile())
system2("python", c("-c", shQuote(sprintf(
  "import classics, numpy; d = classics.fetch_microbiome(False); numpy.savetxt('%s', d.X); numpy.savetxt('%s', d.y == 'normal')",
  files[1], files[2]))))
x <- plain(read.table(files[1])); y <- scan(files[2], quiet = TRUE)

lambda <- c(0.08830775, 0.04, 0.01)
fit <- glmnet(x, y, "binomial", lambda = lambda, thresh = 1e-22, maxit = 1e9)
sds <- sqrt(colMeans(scale(x, scale = FALSE)^2))
p <- predict(fit, x, type = "response")
# Ten fixed weighted sums of the fitted probabilities stand for them.
probes <- outer(1:10, seq_along(y), function(i, j) sin(i * j))
save_values(list(lambda = lambda, sums = plain(probes %*% p),
                 objective = deviance(fit) / 2 / length(y) + lambda * unname(colSums(abs(plain(fit$beta) * sds)))),
            "microbiome", "glmnet")
