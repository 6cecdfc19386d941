# Worked examples and exercises from two teaching texts: "Least squares and residuals" and
# "Multiple regression and the normal equation".
version: 1
cases:
  - id: line-three-points
    method: ols
    source: Least squares and residuals, Example 1
    why: The smallest line that misses its points, with every step of the normal equations.
    inputs:
      X: [[1, 0], [1, 1], [1, 2]]
      y: [1, 2, 2]
    expect:
      X.T @ X: [[3, 3], [3, 5]]
      det(X.T @ X): 6
      X.T @ y: [5, 6]
      coef: [7/6, 1/2]
      fitted: [7/6, 5/3, 13/6]
      residuals: [-1/6, 1/3, -1/6]
      X.T @ residuals: [0, 0]
      rss: 1/6
      mean(X[:, 1]): 1
      mean(y): 5/3
      predict(mean(X)): 5/3
      predict([1, 3]): 8/3

  - id: line-three-points-intercept
    method: ols
    source: Least squares and residuals, Example 1
    why: The intercept option gives what a leading column of ones gives.
    options: {intercept: first}
    inputs:
      X: [[0], [1], [2]]
      y: [1, 2, 2]
    expect:
      design.T @ design: [[3, 3], [3, 5]]
      coef: [7/6, 1/2]
      rss: 1/6
      predict([1]): 5/3
      predict([3]): 8/3

  - id: line-three-points-intercept-last
    method: ols
    source: Least squares and residuals, Example 1
    why: With the intercept last, the same two numbers change places.
    options: {intercept: last}
    inputs:
      X: [[0], [1], [2]]
      y: [1, 2, 2]
    expect:
      coef: [1/2, 7/6]
      predict([3]): 8/3

  - id: constant-predictor
    method: ols
    source: Least squares and residuals, Example 2
    why: A line of minimisers share one fit, and disagree away from the data.
    options: {intercept: first}
    inputs:
      X: [[2], [2], [2]]
      y: [1, 2, 3]
    let:
      direction: kernel[:, 0] / kernel[1, 0]
      level: coef - coef[1] * direction  # the minimiser whose slope is 0
    where:
      s: [0, 1, -3/2]
      t: [2, 0, 7/3]
    expect:
      design.T @ design: [[3, 6], [6, 12]]
      rank: 1
      direction: [-2, 1]
      level + s * direction: [2 - 2*s, s]
      design @ [2 - 2*s, s]: [2, 2, 2]
      fitted: [2, 2, 2]
      residuals: [-1, 0, 1]
      rss: 2
      sum((y - t)^2): 2 + 3*(t - 2)^2
      (level + s * direction) @ [1, 3]: 2 + s

  - id: constant-predictor-min-norm
    method: min-norm
    source: Least squares and residuals, Example 2
    why: When the ones are a column of X, their coefficient counts in the norm.
    inputs:
      X: [[1, 2], [1, 2], [1, 2]]
      y: [1, 2, 3]
    expect:
      coef: [2/5, 4/5]
      fitted: [2, 2, 2]
      rss: 2

  - id: constant-predictor-min-norm-intercept
    method: min-norm
    source: Least squares and residuals, Example 2
    why: An intercept is outside the norm, so it takes the whole fit.
    options: {intercept: first}
    inputs:
      X: [[2], [2], [2]]
      y: [1, 2, 3]
    expect:
      coef: [2, 0]
      rss: 2

  - id: weighted-mean
    method: wls
    source: Least squares and residuals, Example 3
    why: Rows are scaled by the roots of the weights. Scaling by the weights gives 40/33.
    inputs:
      X: [[1], [1], [1]]
      y: [0, 2, 8]
      w: [1, 1, 1/4]
    expect:
      coef: [16/9]
      residuals: [-16/9, 2/9, 56/9]
      w @ residuals: 0
      rss: 116/9
      sqrt(w): [1, 1, 1/2]
      (w * y) @ w / (w @ w): 40/33
    refutes:
      coef: [40/33]

  - id: weighted-mean-scaled-rows
    method: ols
    source: Least squares and residuals, Example 3
    why: Ordinary least squares on rows times (1, 1, 1/2) is the weighted fit.
    inputs:
      X: [[1], [1], [1/2]]
      y: [0, 2, 4]
    expect:
      coef: [16/9]
      rss: 116/9

  - id: unweighted-mean
    method: ols
    source: Least squares and residuals, Example 3
    why: Without its weights, the outlying third row pulls the fit up.
    inputs:
      X: [[1], [1], [1]]
      y: [0, 2, 8]
    expect:
      coef: [10/3]

  - id: qr-factors
    method: qr
    source: Least squares and residuals, the QR example
    why: Irrational factors lead to rational coefficients.
    given:
      y: [1, 1, 4]
    inputs:
      X: [[1, 0], [1, 1], [1, 2]]
    expect:
      Q: [[1/sqrt(3), -1/sqrt(2)], [1/sqrt(3), 0], [1/sqrt(3), 1/sqrt(2)]]
      R: [[sqrt(3), sqrt(3)], [0, sqrt(2)]]
      Q.T @ y: [2*sqrt(3), 3/sqrt(2)]
      inv(R) @ Q.T @ y: [1/2, 3/2]
      Q @ Q.T @ y: [1/2, 2, 7/2]

  - id: qr-fit
    method: ols
    source: Least squares and residuals, the QR example
    why: The fit that the factors of qr-factors lead to.
    inputs:
      X: [[1, 0], [1, 1], [1, 2]]
      y: [1, 1, 4]
    expect:
      coef: [1/2, 3/2]
      fitted: [1/2, 2, 7/2]
      residuals: [1/2, -1, 1/2]
      rss: 3/2

  - id: quadratic
    method: ols
    source: Least squares and residuals, the quadratic
    why: A square design interpolates, and predicts 1 where the line predicts 8/3.
    options: {intercept: first}
    inputs:
      X: powers([0, 1, 2], 2)
      y: [1, 2, 2]
    expect:
      coef: [1, 3/2, -1/2]
      rss: 0
      predict([3, 9]): 1

  - id: exponential-as-line
    method: ols
    source: Least squares and residuals, Example 4
    why: The logarithm of y = 2·3ˣ is a line with irrational coefficients.
    options: {intercept: first}
    reference: householder
    inputs:
      X: [[0], [1], [2]]
      y: [log(2), log(6), log(18)]
    expect:
      coef: [log(2), log(3)]
      exp(coef): [2, 3]
      exp(fitted): [2, 6, 18]

  - id: reciprocal-input-as-line
    method: ols
    source: Least squares and residuals, Example 4
    why: The curve y = 1 + 4/x is a line in 1/x.
    options: {intercept: first}
    inputs:
      X: [[1/1], [1/2], [1/4]]
      y: [5, 3, 2]
    expect:
      coef: [1, 4]
      rss: 0

  - id: reciprocal-response-as-line
    method: ols
    source: Least squares and residuals, Example 5
    why: Fitting 1/y minimises another sum of squares than fitting y does.
    options: {intercept: first}
    given:
      observed: [1, 1/2, 1/4]
    inputs:
      X: [[0], [1], [2]]
      y: 1 / observed
    let:
      predicted: 1 / fitted
    expect:
      coef: [5/6, 3/2]
      rss: 1/6
      predicted: [6/5, 3/7, 6/23]
      sum((observed - predicted)^2): 1/25 + 1/196 + 1/8464
      -coef[0] / coef[1]: -5/9  # the pole
      residuals^2: (observed - predicted)^2 / (observed^2 * predicted^2)

  - id: through-the-origin
    method: ols
    source: Least squares and residuals, the line through the origin
    why: Without an intercept the residuals need not sum to zero.
    inputs:
      X: [[0], [1], [2]]
      y: [1, 2, 2]
    expect:
      coef: [6/5]
      residuals: [1, 4/5, -2/5]
      sum(residuals): 7/5

  - id: mean
    method: ols
    source: Least squares and residuals, Exercise 1
    why: The best constant is the mean.
    inputs:
      X: [[1], [1], [1]]
      y: [1, 4, 7]
    where:
      c: [4, 0, -5/2]
    expect:
      coef: [4]
      residuals: [-3, 0, 3]
      rss: 18
      sum((y - c)^2): 18 + 3*(c - 4)^2

  - id: not-a-residual
    method: ols
    source: Least squares and residuals, Exercise 2
    why: Summing to zero is not enough. A residual, fitted again, would come back unchanged.
    inputs:
      X: [[1, 0], [1, 1], [1, 2]]
      y: [1, -1, 0]
    expect:
      sum(y): 0
      X.T @ y: [0, -1]
    refutes:
      residuals: [1, -1, 0]

  - id: weighted-two-rows
    method: wls
    source: Least squares and residuals, Exercise 3
    why: The weighted residuals sum to zero, and the plain ones do not.
    inputs:
      X: [[1], [1]]
      y: [0, 6]
      w: [1, 2]
    expect:
      coef: [4]
      residuals: [-4, 2]
      w @ residuals: 0
      sqrt(w): [1, sqrt(2)]

  - id: weighted-two-rows-scaled
    method: ols
    source: Least squares and residuals, Exercise 3
    why: The row factors (1, √2) are irrational, and the fit is still 4.
    reference: householder
    inputs:
      X: [[1], [sqrt(2)]]
      y: [0, 6*sqrt(2)]
    expect:
      coef: [4]

  - id: logarithmic-as-line
    method: ols
    source: Least squares and residuals, Exercise 4
    why: The curve y = −1 + 2·log x is a line in log x.
    options: {intercept: first}
    reference: householder
    inputs:
      X: [[log(1)], [log(e)], [log(e^2)]]
      y: [-1, 1, 3]
    expect:
      coef: [-1, 2]
      fitted: [-1, 1, 3]

  - id: normal-equation
    method: ols
    source: Multiple regression and the normal equation, the worked example
    why: The textbook formula, with the inverse written out.
    inputs:
      X: [[1, 1], [1, 2], [1, 3]]
      y: [2, 3, 5]
    expect:
      X.T @ X: [[3, 6], [6, 14]]
      det(X.T @ X): 6
      inv(X.T @ X): [[14/6, -6/6], [-6/6, 3/6]]
      X.T @ y: [10, 23]
      coef: [1/3, 3/2]
