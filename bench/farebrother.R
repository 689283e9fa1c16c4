# Prints the least seconds that CompQuadForm takes for forms drawn as BenchmarkGaussian's are.
arguments <- as.integer(commandArgs(TRUE))
dims <- arguments[1]
forms <- arguments[2]
set.seed(3)
variance <- matrix(runif(dims * forms, 0.5, 3)^2 + runif(dims * forms, 0.5, 3)^2, dims)
offset <- matrix(rnorm(dims * forms, 0, sqrt(8))^2, dims) / variance
limit <- runif(forms, 1, 8)^2
farebrother <- CompQuadForm::farebrother
once <- function() for (i in seq_len(forms)) farebrother(limit[i], variance[, i], delta = offset[, i])
cat(min(replicate(5, system.time(once())[["elapsed"]])))
