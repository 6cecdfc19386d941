simulate <- function(X, beta, sigma, seed) {
  set.seed(seed)
  drop(X %*% beta) + rnorm(nrow(X), sd = sigma)
}

estimate <- function(X, y) solve(crossprod(X), crossprod(X, y))

estimation_error <- function(beta, estimate) sqrt(sum((beta - estimate)^2))

prediction_error <- function(y, X, estimate) sqrt(sum((y - X %*% estimate)^2))
