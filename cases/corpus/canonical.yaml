# Section 3.7 of The Elements of Statistical Learning (ESL). The problems are built backwards.
#
# a, b, c and d are orthogonal columns of eight signs, each of mean zero. The variates
# s = (4a + 3c)/5 and t = (3b + 4d)/5 have the correlations 4/5 with a and 3/5 with b.
# X = (a, a + b) and Y = (5s, 5t − 5s) hide them: a = X(1, 0), b = X(−1, 1), 5s = Y(1, 0) and
# 5t = Y(1, 1). Least squares fits 5s by 4a and 5t by 3b, so its slopes are [[4, −7], [0, 3]].
version: 1
cases:
  - id: canonical-pairs
    method: cca
    source: ESL, section 3.7 and Exercise 3.20
    why: Later variates are uncorrelated, though their directions are not orthogonal.
    inputs:
      X: &X [[1, 2], [1, 2], [1, 0], [1, 0], [-1, 0], [-1, 0], [-1, -2], [-1, -2]]
      y: &Y [[7, 0], [1, -2], [7, -14], [1, 0], [-1, 8], [-7, 6], [-1, -6], [-7, 8]]
      k: 2
    expect:
      corr: [4/5, 3/5]
      abs(V) * sqrt(8): [[1, 1], [0, 1]]
      abs(U) * sqrt(200): [[1, 1], [0, 1]]
      V.T @ X.T @ X @ V: [[1, 0], [0, 1]]
    refutes:
      V[:, 0] @ V[:, 1]: 0

  # The whitened direction is ±1, so whitening with YᵀY = 100 would give 1/10.
  - id: canonical-whitening
    method: cca
    source: ESL, Exercise 3.20
    why: With one output c² is R². The direction of X is whitened with XᵀX, not with YᵀY.
    inputs:
      X: [[1], [-1], [1], [-1]]
      y: [[7], [1], [-1], [-7]]
      k: 1
    expect:
      corr^2: [36/100]
      abs(V): [[1/2]]
    refutes:
      abs(V): [[1/10]]

  # Only 4a is kept, and the outputs hold 5s once and minus once.
  - id: rank-one
    method: reduced-rank
    source: ESL, equation 3.69
    why: The slopes end in a row of U⁻¹, not in Uᵀ.
    given:
      B: [[4, -7], [0, 3]]
    inputs: {X: *X, y: *Y, k: 1}
    expect:
      coef: [[0, 0], [4, -4], [0, 0]]
      B @ U @ U.T @ y.T @ y: coef[1:]
    refutes:
      B @ U @ U.T: coef[1:]

  # In the coordinates (5s, 5t) this Σ is diag(4, 1), so 3b counts for 9 and 4a for only 16/4.
  - id: rank-one-other-covariance
    method: reduced-rank-sigma
    source: ESL, Exercises 3.21 and 3.22
    why: Another Σ needs its own U, and here it keeps the other direction.
    inputs: {X: *X, y: *Y, k: 1, Sigma: [[4, -4], [-4, 5]]}
    expect:
      coef: [[0, 0], [0, -3], [0, 3]]
    refutes:
      coef: [[0, 0], [4, -4], [0, 0]]

  # With p/n = 1/4, Λ is 16/(16 + 9/4) = 64/73 for s and 9/(9 + 16/4) = 9/13 for t.
  - id: curds-and-whey
    method: curds-whey
    source: ESL, equations 3.72 and 3.73
    why: Each canonical variate is shrunk by a factor of its own.
    inputs: {X: *X, y: *Y, lam: 0}
    expect:
      shrinkage: [[64/73, 9/13 - 64/73], [0, 9/13]]
      coef: [[0, 0], [256/73, -256/73 - 27/13], [0, 27/13]]

  # XᵀX + 8I = 8·[[2, 1], [1, 3]] and XᵀY = 8·[[4, −4], [4, −1]].
  - id: curds-and-whey-hybrid
    method: curds-whey
    source: ESL, equation 3.75
    why: The hybrid applies the shrinkage of least squares to the ridge fit.
    given:
      ridge: [[8/5, -11/5], [4/5, 2/5]]
      factors: [[64/73, 9/13 - 64/73], [0, 9/13]]
    inputs: {X: *X, y: *Y, lam: 8}
    expect:
      coef[1:]: ridge @ factors
