# Standard errors, tests and intervals. Figures without a published source are worked by hand.
version: 1
cases:
  # With one degree of freedom t is Cauchy: p = 1 − (2/π)·arctan|t|, and arctan √3 = π/3.
  - id: line-three-points-inference
    method: ols-inference
    source: Least squares and residuals, Example 1, carried on by hand
    why: Every statistic of the smallest line that misses its points.
    options: {intercept: first}
    inputs:
      X: [[0], [1], [2]]
      y: [1, 2, 2]
    expect:
      coef: [7/6, 1/2]
      rank: 2
      rss: 1/6
      sigma2: 1/6
      cov: [[5/36, -1/12], [-1/12, 1/12]]
      stderr: [sqrt(5)/6, sqrt(3)/6]
      t: [7/sqrt(5), sqrt(3)]
      p[1]: 1/3
      r2: 3/4
      adj_r2: 1/2
      f: 3
      leverage: [5/6, 1/3, 5/6]
      nested_f([0]): 3
      nested_p([0]): 1/3
      prediction_variance([3]): (1 + 7/3) / 6
    printed:
      (ci[:, 1] - coef) / stderr: [12.706, 12.706]  # any table of Student's t

  # With two degrees of freedom p = 1 − |t|/√(2 + t²), so the quantile is 0.95·√(2/(1 − 0.95²)).
  - id: weighted-mean-inference
    method: ols-inference
    source: Least squares and residuals, Example 3, with a fourth row of no weight
    why: A row of zero weight adds no degree of freedom, and without an intercept TSS is about 0.
    given:
      q: 0.95 * sqrt(2 / (1 - 0.95^2))
    inputs:
      X: [[1], [1], [1], [1]]
      y: [0, 2, 8, 100]
      w: [1, 1, 1/4, 0]
    expect:
      df: 2
      sigma2: 58/9
      cov: [[232/81]]
      tss: 20
      r2: 16/45
      f: 32/29
      p: [1 - sqrt(16/45)]
      ci: [[16/9 - q * sqrt(232) / 9, 16/9 + q * sqrt(232) / 9]]
      leverage: [4/9, 4/9, 1/9, 0]

  - id: constant-predictor-inference
    method: ols-inference
    source: Least squares and residuals, Example 2, carried on by hand
    why: The degrees of freedom go by the rank, not by the number of columns.
    options: {intercept: first}
    inputs:
      X: [[2], [2], [2]]
      y: [1, 2, 3]
    expect:
      rank: 1
      sigma2: 1
      r2: 0
      leverage: [1/3, 1/3, 1/3]
      prediction_variance([2]): 4/3

  # The squared lengths of z₁ and z₂ are 5 and 4, and ⟨z₁,y⟩ = 7. On z₁ alone RSS is 21/5.
  - id: orthogonal-columns-inference
    method: ols-inference
    source: ESL, section 3.2.3, on the columns of the case successive-orthogonalisation
    why: Orthogonal columns decouple their coefficients. They share σ², so their t tests do not.
    options: {intercept: first}
    inputs:
      X: [[-3/2, 1], [-1/2, -1], [1/2, -1], [3/2, 1]]
      y: [1, 0, 2, 5]
    expect:
      coef: [2, 7/5, 1]
      cov: diag([1/4, 1/5, 1/4]) / 5
      t[1]: 7
    refutes:
      t[1]^2: (7/5)^2 * 5 / (21/5 / 2)

  # Only the last row has an error, ±1, so these are all the outcomes but for sign. The slope is
  # ±3/10 and its variance 9/100, which the usual formula puts at 3/100 in every outcome.
  - id: unequal-variances
    method: ols-inference
    source: Notes on chapter 3 of ESL, the confidence intervals
    why: >-
      Refutes the slip that the usual intervals need no Gauss–Markov assumptions. Repeating these
      rows with fresh errors leaves the variance understated, however large n grows.
    options: {intercept: first}
    inputs:
      X: [[0], [1], [2], [3]]
      y: [0, 0, 0, 1]
    expect:
      coef[1]^2: 9/100
      cov[1, 1]: 3/100
    refutes:
      cov[1, 1]: 9/100

  # The four outputs are the four equally likely outcomes of two errors of ±1.
  - id: residuals-uncorrelated-not-independent
    method: ols
    source: Notes on chapter 3 of ESL, the distribution of the estimates
    why: Refutes the slip that residuals are independent of b. That needs normal errors.
    inputs:
      X: [[1], [1]]
      y: [[1, 1, -1, -1], [1, -1, 1, -1]]
    expect:
      mean(coef[0] * residuals[0]): 0
      mean(coef[0]^2) * mean(residuals[0]^2): 1/4
    refutes:
      mean(coef[0]^2 * residuals[0]^2): 1/4
