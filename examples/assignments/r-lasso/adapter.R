# These functions are promised standardised data.
scaled <- function(X) scale(X) * sqrt(nrow(X) / (nrow(X) - 1))

fit <- function(student, X, y, lam) student$descend(scaled(X), y - mean(y), lam)

path <- function(student, X, y) student$path(scaled(X), y - mean(y), c(1, 0.3, 0.1))
