# Shared by the scripts that make the reference values. Run each from the top of the
# checkout, as in: Rscript tests/reference/discriminants.R
suppressMessages(library(jsonlite))

save_values <- function(values, name, packages) {
  versions <- sapply(packages, function(p) as.character(packageVersion(p)))
  values$made_with <- as.list(c(R = as.character(getRversion()), versions))
  write_json(values, file.path("tests/reference/values", paste0(name, ".json")),
             digits = I(15), auto_unbox = TRUE, na = "null", factor = "string")
}

read_data <- function(file) {
  read.csv(file.path("datasets", file), check.names = FALSE, na.strings = "", stringsAsFactors = TRUE)
}

plain <- function(x) unname(as.matrix(x))

diabetes <- read_data("diabetes.csv")
heart <- read_data("heart.csv")
prostate <- read_data("prostate.csv")

# Prepared here independently of the loader, which the comparisons therefore check too.
leukemia <- local({
  table <- read_data("leukemia.csv.gz")
  x <- pmin(pmax(as.matrix(table[, -(1:2)]), 100), 16000)
  high <- apply(x, 2, max)
  low <- apply(x, 2, min)
  list(x = t(scale(t(log10(x[, high / low > 5 & high - low > 500])))), y = table$class)
})
