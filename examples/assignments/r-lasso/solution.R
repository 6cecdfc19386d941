standardise <- function(X, y) {
  means <- colMeans(X)
  centred <- sweep(X, 2, means)
  spreads <- sqrt(colMeans(centred^2))
  list(X = sweep(centred, 2, spreads, "/"), y = y - mean(y), means = means, spreads = spreads)
}

soft <- function(a, lam) sign(a) * max(abs(a) - lam, 0)

objective <- function(X, y, beta, lam) mean((y - X %*% beta)^2) / 2 + lam * sum(abs(beta))

descend <- function(X, y, lam, beta = numeric(ncol(X))) {
  for (sweep in 1:300) {
    old <- beta
    for (j in seq_along(beta)) beta[j] <- soft(beta[j] + mean(X[, j] * (y - X %*% beta)), lam)
    if (max(abs(beta - old)) <= 1e-7 * max(abs(beta))) {
      return(list(beta = beta, minimum = objective(X, y, beta, lam)))
    }
  }
  stop("no convergence")  # so this problem is not posed to the students
}

path <- function(X, y, lams) {
  matrix(vapply(lams, function(lam) descend(X, y, lam)$beta, numeric(ncol(X))), ncol(X))
}

lasso <- function(X, y, lams) {
  data <- standardise(X, y)
  slopes <- path(data$X, data$y, lams) / data$spreads
  list(slopes = slopes, intercepts = mean(y) - drop(data$means %*% slopes))
}

validate <- function(X, y, lams, folds) {
  errors <- matrix(0, length(y), length(lams))
  for (k in unique(folds)) {
    held <- folds == k
    fit <- lasso(X[!held, , drop = FALSE], y[!held], lams)
    errors[held, ] <- (y[held] - cbind(1, X[held, , drop = FALSE]) %*% rbind(fit$intercepts, fit$slopes))^2
  }
  list(errors = colMeans(errors), best = lams[which.min(colMeans(errors))])
}
