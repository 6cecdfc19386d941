# Section 3.2 of The Elements of Statistical Learning (ESL), by Hastie, Tibshirani and Friedman.
# The book gives no figures, so the problems are built backwards from their answers.
#
# z₀ = (1, 1, 1, 1), z₁ = (−3, −1, 1, 3)/2, z₂ = (1, −1, −1, 1) and z₃ = (−1, 3, −3, 1) are
# orthogonal, with squared lengths 4, 5, 4 and 20. For x = (0, 1, 2, 3),
#   x = 3/2·z₀ + z₁,   x² = 7/2·z₀ + 3·z₁ + z₂,
#   (1, 0, 2, 5) = 2·z₀ + 7/5·z₁ + z₂ − 1/10·z₃,   (0, 1, 0, 1) = 1/2·z₀ + 1/5·z₁ + 1/5·z₃.
# Substituting back gives the coefficients (9/10, −8/5, 1) and (1/5, 1/5, 0).
version: 1
cases:
  - id: successive-orthogonalisation
    method: gram-schmidt
    source: ESL, Algorithm 3.1
    why: The last coefficient is the regression of y on the last orthogonalised column.
    given: &response
      y: [1, 0, 2, 5]
    inputs: &quadratic
      X: [[1, 0, 0], [1, 1, 1], [1, 2, 4], [1, 3, 9]]
    expect:
      Z.T: [[1, 1, 1, 1], [-3/2, -1/2, 1/2, 3/2], [1, -1, -1, 1]]
      Gamma: [[1, 3/2, 7/2], [0, 1, 3], [0, 0, 1]]
      Z.T @ Z: diag([4, 5, 4])
      Z @ Gamma: X
      Z[:, 2] @ y / squares[2]: 1

  - id: one-pass-coefficients
    method: gram-schmidt
    source: ESL, Exercise 3.4
    why: One pass gives every coefficient. The fit takes those on Z, and not those on X.
    given: *response
    inputs: *quadratic
    let:
      onZ: Z.T @ y / squares
    expect:
      onZ: [2, 7/5, 1]
      inv(Gamma) @ onZ: [9/10, -8/5, 1]
      Z @ onZ: [9/10, 3/10, 17/10, 51/10]
    refutes:
      Z @ [9/10, -8/5, 1]: [9/10, 3/10, 17/10, 51/10]

  - id: one-pass-fit
    method: ols
    source: ESL, Algorithm 3.1 and Exercise 3.4
    why: The fit that successive orthogonalisation must reach, and its last variance.
    inputs:
      X: [[1, 0, 0], [1, 1, 1], [1, 2, 4], [1, 3, 9]]
      y: [1, 0, 2, 5]
    expect:
      coef: [9/10, -8/5, 1]
      residuals: [1/10, -3/10, 3/10, -1/10]
      rss: 1/5
      inv(X.T @ X)[2, 2]: 1/4

  - id: orthogonalisation-to-qr
    method: qr
    source: ESL, section 3.2.3
    why: Scaling Z and Γ by the lengths of the columns of Z gives Q and R.
    given: *response
    inputs: *quadratic
    expect:
      Q @ diag([2, sqrt(5), 2]): [[1, -3/2, 1], [1, -1/2, -1], [1, 1/2, -1], [1, 3/2, 1]]
      R: [[2, 3, 7], [0, sqrt(5), 3*sqrt(5)], [0, 0, 2]]
      inv(R) @ Q.T @ y: [9/10, -8/5, 1]

  # The third column is 2·z₀ + 2·z₁, and the fourth is x².
  - id: orthogonalise-dependent-column
    method: gram-schmidt
    source: ESL, Algorithm 3.1
    why: A dependent column leaves zero, and the next one must not be divided by it.
    inputs:
      X: [[1, 0, -1, 0], [1, 1, 1, 1], [1, 2, 3, 4], [1, 3, 5, 9]]
    expect:
      rank: 3
      Z.T: [[1, 1, 1, 1], [-3/2, -1/2, 1/2, 3/2], [0, 0, 0, 0], [1, -1, -1, 1]]
      Gamma[:2]: [[1, 3/2, 2, 7/2], [0, 1, 2, 3]]

  # The gradient of Σ rᵢᵀS⁻¹rᵢ is −2XᵀRS⁻¹, which is zero where XᵀR is.
  - id: many-outputs
    method: ols
    source: ESL, Exercise 3.11
    why: Outputs decouple, even when their errors share a covariance S.
    options: {intercept: first}
    given:
      S: [[2, 1], [1, 3]]
    inputs:
      X: powers([0, 1, 2, 3], 2)
      y: [[1, 0], [0, 1], [2, 0], [5, 1]]
    expect:
      coef.T: [[9/10, -8/5, 1], [1/5, 1/5, 0]]
      rss: [1/5, 4/5]
      design.T @ residuals @ inv(S): [[0, 0], [0, 0], [0, 0]]

  # The means are (1, 1), so the residuals are ∓(1, 1). With S₁ = I and S₂ = diag(1, 1/2) they
  # give Σ Sᵢ⁻¹rᵢ = (−1, −1) + (1, 2).
  - id: many-outputs-own-covariances
    method: ols
    source: ESL, Exercise 3.11
    why: Refutes the slip that separate fits stay optimal when each row has its own covariance.
    inputs:
      X: [[1], [1]]
      y: [[0, 0], [2, 2]]
    let:
      score: residuals[0] + inv(diag([1, 1/2])) @ residuals[1]
    expect:
      coef: [[1, 1]]
      score: [0, 1]
    refutes:
      score: [0, 0]
