# Generalised least squares. The texts give no figures, so these are worked by hand.
version: 1
cases:
  - id: gls-diagonal
    method: gls
    source: Least squares and residuals, Example 3
    why: A diagonal V holds the reciprocals of the weights.
    inputs:
      X: [[1], [1], [1]]
      y: [0, 2, 8]
      V: diag([1, 1, 4])
    expect:
      coef: [16/9]
      rss: 116/9

  # The residual is a multiple of V·(1, −2, 1) = (0, −2, 0), since V⁻¹r is orthogonal to 1 and x.
  # So the line passes through the first point and the last.
  - id: gls-moving-average
    method: gls
    source: The points of Least squares and residuals, Example 1, with correlated neighbours
    why: The residuals do not sum to zero even with an intercept, so centring would be wrong.
    options: {intercept: first}
    inputs:
      X: [[0], [1], [2]]
      y: [1, 2, 2]
      V: [[2, 1, 0], [1, 2, 1], [0, 1, 2]]
    expect:
      coef: [1, 1/2]
      residuals: [0, 1/2, 0]
      rss: 1/4
      design.T @ inv(V) @ residuals: [0, 0]
    refutes:
      predict(mean(X)): mean(y)

  - id: multi-gls-common
    method: multi-gls
    source: ESL, Exercise 3.11
    why: Under one covariance for all rows, each output has the fit that it would have alone.
    options: {intercept: first}
    uses: many-outputs
    inputs: {X: X, y: y, S: S}
    expect:
      coef.T: [[9/10, -8/5, 1], [1/5, 1/5, 0]]
      rss: (3 * 1/5 + 2 * 2/5 + 2 * 4/5) / 5

  # (S₁⁻¹ + S₂⁻¹)b = S₂⁻¹y₂, that is [[2, −1], [−1, 3]]·b = (3, −3).
  - id: multi-gls-own-covariances
    method: multi-gls
    source: ESL, Exercise 3.11
    why: >-
      Refutes the slip that any quadratic loss gives the same fit. The second output is zero
      throughout, and its fit is not.
    inputs:
      X: [[1], [1]]
      y: [[0, 0], [3, 0]]
      S: [[[1, 0], [0, 1]], [[2, 1], [1, 1]]]
    expect:
      coef: [[6/5, -3/5]]
      rss: 18/5
    refutes:
      coef: [[3/2, 0]]
