# Ridge, non-negative least squares, the lasso and its kin. "Linear methods" is a set of notes
# on chapter 3 of The Elements of Statistical Learning. The small cases are worked by hand.
version: 1
cases:
  - id: ridge-three-points
    method: ridge
    source: Linear methods, the ridge equations, on the first example of least squares
    why: The closed form, its extra rows and its degrees of freedom. The rows need √λ, not √(λα).
    inputs:
      X: [[1, 0], [1, 1], [1, 2]]
      y: [1, 2, 2]
      lam: 4
    let:
      rows: sqrt(lam) * diag([1, 1])
      slipped: sqrt(lam * 1/4) * diag([1, 1])  # with α = 1/4
    expect:
      X.T @ X + rows.T @ rows: [[7, 3], [3, 9]]
      coef: [1/2, 1/2]
      residuals: [1/2, 1, 1/2]
      X.T @ residuals: lam * coef
      objective: 7/2
      df: 22/27
    refutes:
      coef: inv(X.T @ X + slipped.T @ slipped) @ X.T @ y

  - id: ridge-intercept
    method: ridge
    source: Linear methods, the intercept of ridge regression
    why: The intercept is not shrunk. It is the mean of y − Xb, where the text prints the sum.
    options: {intercept: first}
    inputs:
      X: [[0], [1], [2]]
      y: [1, 2, 2]
      lam: 1
    expect:
      coef: [4/3, 1/3]
      mean(y - X @ coef[1:]): 4/3
      df: 1 + 2/3
    refutes:
      coef[0]: sum(y - X @ coef[1:])
      coef: inv(design.T @ design + diag([1, 1])) @ design.T @ y

  - id: ridge-singular-values
    method: ridge
    source: Linear methods, ridge in terms of the singular value decomposition
    why: Here X = UD. The fit is Z(D² + λI)⁻¹Zᵀy, where the text multiplies D² by λI.
    inputs:
      X: [[2, 0], [0, 1], [0, 0]]
      y: [3, 2, 1]
      lam: 2
    expect:
      fitted: [3 * 4/6, 2 * 1/3, 0]
      df: 4/6 + 1/3
    refutes:
      fitted: X @ inv(X.T @ X * lam) @ X.T @ y

  - id: ridge-orthonormal
    method: ridge
    source: Linear methods, the table of estimators on orthonormal columns
    why: Each least-squares coefficient is divided by 1 + λ. A negative λ would inflate them.
    inputs: &orthonormal
      X: [[1/2, 1/2], [1/2, -1/2], [1/2, 1/2], [1/2, -1/2]]
      y: [2, 5, 0, 3]
      lam: 4
    expect:
      X.T @ y: [5, -3]
      coef: [1, -3/5]
    refutes:
      coef: X.T @ y / (1 - lam)

  - id: ridge-wide
    method: ridge
    source: Linear methods; worked by hand
    why: A penalty makes the answer unique on fewer rows than columns.
    inputs:
      X: [[1, 1, 0], [0, 1, 1]]
      y: [4, 4]
      lam: 1
    expect:
      coef: [1, 2, 1]
      rank: 2
      unique: 1

  - id: ridge-prostate
    method: ridge
    source: The Elements of Statistical Learning, Table 3.3; data of Stamey et al. (1989)
    why: The book standardises over all 97 rows, and does not centre the training rows again.
    data: &prostate
      file: prostate.data
      sha256: 65e3c8581c1a140aa4ad27d857df18e024d3ea7560f6a653417740e783daad71
      delimiter: "\t"
    given:
      every: &every {columns: &predictors [lcavol, lweight, age, lbph, svi, lcp, gleason, pgg45]}
      train: &train {columns: *predictors, rows: {train: T}}
      lpsa: &lpsa {columns: lpsa, rows: {train: T}}
      testX: &testX {columns: *predictors, rows: {train: F}}
      testy: &testy {columns: lpsa, rows: {train: F}}
      sd: &sd  # over all rows, with divisor 96
        [1.1786249, 0.42841123, 7.4451171, 1.4508066, 0.41399487, 1.3982496, 0.7221341, 28.204035]
    inputs:
      X: (train - mean(every)) / sd
      y: lpsa - mean(lpsa)
      lam: 24.176431
    printed:
      df: 5.000
      mean(lpsa): 2.452
      coef: [0.420, 0.238, -0.046, 0.162, 0.227, 0.000, 0.040, 0.133]
      mean((testy - mean(lpsa) - predict((testX - mean(every)) / sd))^2): 0.492

  - id: nnls-three-points
    method: nnls
    source: Worked by hand
    why: The slope would be negative. With it at zero, the other coefficient must be fitted again.
    inputs:
      X: [[1, 0], [1, 1], [1, 2]]
      y: [2, 2, 1]
    expect:
      inv(X.T @ X) @ X.T @ y: [13/6, -1/2]
      coef: [5/3, 0]
      X.T @ residuals: [0, -1]
      rss: 2/3
    refutes:
      coef: [13/6, 0]

  - id: nnls-free-intercept
    method: ols
    source: Worked by hand
    why: The constraint is on the slopes alone.
    options: {intercept: first, positive: true}
    inputs:
      X: [[0, 1], [1, 0], [2, 1]]
      y: [-3, 0, -1]
    expect:
      coef: [-7/3, 1, 0]

  - id: lasso-orthonormal
    method: lasso
    source: Linear methods, the table of estimators on orthonormal columns
    why: Soft thresholding at λ, since the loss has its ½. Without it the threshold is λ/2.
    inputs: *orthonormal
    expect:
      coef: [1, 0]
      X.T @ residuals: [4, -3]
      objective: 37/2
      df: 1
    refutes:
      coef: [3, -1]

  - id: lasso-negative-pull
    method: lasso
    source: Linear methods, the lasso's optimality conditions and coordinate descent
    why: >-
      An idle column needs |xⱼᵀr| ≤ λ: without the bars zero would pass here. The coordinate step
      needs ‖xⱼ‖² unless the column has unit length.
    inputs:
      X: [[1], [1]]
      y: [-2, -3]
      lam: 1
    expect:
      X.T @ y: [-5]
      coef: [-2]
      X.T @ residuals: [-1]
    refutes:
      coef: [0]
      coef[0]: (X.T @ y + lam)[0]

  - id: lasso-bound-is-above
    method: lasso
    source: Linear methods, the lasso as a constrained problem
    why: The constraint is ‖b‖₁ ≤ t. With the printed ≥ the answer would be least squares.
    inputs:
      X: [[1, 0], [1, 1], [1, 2]]
      y: [1, 2, 2]
      lam: 1
    expect:
      coef: [5/6, 1/2]
      sum(abs(coef)): 4/3
      X.T @ residuals: [1, 1]
    refutes:
      coef: [7/6, 1/2]

  - id: lasso-on-a-knot
    method: lasso
    source: Worked by hand
    why: The first column is about to enter. Its pull equals λ, and its coefficient is still zero.
    inputs:
      X: [[1, 0], [1, 1], [1, 2]]
      y: [1, 2, 2]
      lam: 7/2
    expect:
      coef: [0, 1/2]
      X.T @ residuals: [7/2, 7/2]
      unique: 1

  - id: lasso-tied-groups
    method: lasso
    source: Worked by hand
    why: Two columns pull equally hard, so a solver that admits one at a time meets a step of zero.
    inputs:
      X: [[1, 0], [1, 0], [0, 1], [0, 1]]
      y: [3, 1, 0, 4]
      lam: 1
    expect:
      coef: [3/2, 3/2]

  - id: lasso-twin-columns
    method: lasso
    source: Worked by hand
    why: Any split between equal columns is right. The fit and the norm are the same for all.
    inputs:
      X: [[1, 1], [2, 2], [2, 2]]
      y: [1, 2, 4]
      lam: 4
    expect:
      unique: 0
      sum(abs(coef)): 1
      fitted: [1, 2, 2]

  - id: lasso-prostate
    method: lasso
    source: The Elements of Statistical Learning, Table 3.3; data of Stamey et al. (1989)
    why: For the lasso alone the book standardises again, on the training rows.
    options: {intercept: first}
    data: *prostate
    given:
      every: *every
      train: *train
      testX: *testX
      testy: *testy
      sd: *sd
      spread:  # over the training rows, with divisor 67
        [1.2332825, 0.47303067, 7.4460112, 1.452691, 0.41684299, 1.3902427, 0.70355366, 29.082272]
    inputs:
      X: (train - mean(every)) / spread
      y: *lpsa
      lam: 67 * 0.209045
    expect:
      df: 1 + 4
    printed:
      coef[0]: 2.468
      coef[1:] * sd / spread: [0.533, 0.169, 0.000, 0.002, 0.094, 0.000, 0.000, 0.000]
      mean((testy - predict((testX - mean(every)) / spread))^2): 0.479

  - id: elastic-net-twin-columns
    method: elastic-net
    source: Linear methods, the elastic net; worked by hand
    why: The quadratic penalty shares the fit equally between equal columns.
    inputs:
      X: [[1, 1], [2, 2], [2, 2]]
      y: [1, 2, 4]
      l1: 3
      l2: 2
    expect:
      coef: [1/2, 1/2]
      X.T @ residuals - l2 * coef: [3, 3]
      unique: 1

  - id: adaptive-lasso-orthogonal
    method: adaptive-lasso
    source: Linear methods, the adaptive lasso; worked by hand
    why: The thresholds are λ/16 and λ/1, so the large coefficient is barely shrunk.
    inputs:
      X: [[1, 0], [0, 1], [0, 0]]
      y: [4, -1, 1]
      lam: 2
      nu: 2
    expect:
      coef: [31/8, 0]

  - id: adaptive-lasso-root
    method: adaptive-lasso
    source: Linear methods, the adaptive lasso; worked by hand
    why: A fractional exponent makes the answer irrational.
    inputs:
      X: [[1, 0], [0, 1], [0, 0]]
      y: [3, -2, 1]
      lam: 1
      nu: 1/2
    expect:
      coef: [3 - 1/sqrt(3), -2 + 1/sqrt(2)]

  - id: relaxed-lasso-three-points
    method: relaxed-lasso
    source: Linear methods, the relaxed lasso; worked by hand
    why: The first column stays out, though the lasso at the smaller penalty would take it.
    inputs:
      X: [[1, 0], [1, 1], [1, 2]]
      y: [1, 2, 2]
      lam: 4
      lam2: 1
    expect:
      coef: [0, 1]
    refutes:
      coef: [5/6, 1/2]

  - id: lasso-grid-three-points
    method: lasso-grid
    source: Linear methods, pathwise coordinate descent; worked by hand
    why: The rows keep the order given, from least squares to past the largest penalty.
    inputs:
      X: [[1, 0], [1, 1], [1, 2]]
      y: [1, 2, 2]
      lambdas: [1, 7, 0, 4]
    expect:
      coefs: [[5/6, 1/2], [0, 0], [7/6, 1/2], [0, 2/5]]
