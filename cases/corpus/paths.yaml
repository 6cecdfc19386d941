# Paths. The small cases were worked out on paper, one knot at a time.
version: 1
cases:
  - id: lar-through-zero
    method: lar
    source: Worked out for lsqcert
    why: The second coefficient crosses zero and its column stays active, so LAR takes two steps.
    inputs: &reversal
      X: [[1, 2], [0, 1]]
      y: [2, -1]
    expect:
      lambdas: [3, 4/3, 0]
      coefs: [[0, 0], [0, 1/3], [4, -1]]
      at(1/2): [5/2, -1/2]
      events: [2, 1]
      unique: 1
    refutes:
      at(1/2): [3/2, 0]  # the lasso

  - id: lasso-path-leaves-and-returns
    method: lasso-path
    source: Worked out for lsqcert, against notes on chapter 3 of The Elements of Statistical Learning
    why: >-
      The notes say that modified LAR approximates the lasso, in p steps. It meets the lasso's
      optimality conditions exactly, and here it takes four steps with two columns.
    inputs: *reversal
    expect:
      lambdas: [3, 4/3, 1, 1/3, 0]
      coefs: [[0, 0], [0, 1/3], [1, 0], [5/3, 0], [4, -1]]
      events: [2, 1, -2, 2]
      X.T @ (y - X @ at(7/6)): [7/6, 7/6]
      X.T @ (y - X @ at(1/2)): [1/2, 0]
      X.T @ (y - X @ at(1/6)): [1/6, -1/6]
    refutes:
      lambdas[2]: 0

  - id: stagewise-pauses
    method: stagewise-path
    source: Worked out for lsqcert
    why: The second coefficient rests at 1/3 until its correlation has changed sign.
    inputs: *reversal
    expect:
      lambdas: [3, 4/3, 4/9, 0]
      coefs: [[0, 0], [0, 1/3], [8/9, 1/3], [4, -1]]

  - id: positive-lasso-ends-at-nnls
    method: lasso-path
    source: Worked out for lsqcert
    why: A column that has left cannot return with the other sign, so the last step goes on to λ = 0.
    options: {positive: true}
    inputs: *reversal
    expect:
      lambdas: [3, 4/3, 1, 0]
      coefs: [[0, 0], [0, 1/3], [1, 0], [2, 0]]

  - id: lar-tie
    method: lar
    source: Worked out for lsqcert
    why: >-
      Both columns enter at once, and the second moves against its correlation. The coefficients
      are monotone and none crosses zero, yet this is not the lasso. To admit only the first is
      right too.
    inputs: &tie
      X: [[0, 1], [1, -2]]
      y: [-2, -2]
    expect:
      X.T @ y: [-2, 2]
      lambdas: [2, 0]
      coefs: [[0, 0], [-6, -2]]
      unique: 0
    refutes:
      at(2/3): [-4/3, 0]  # the lasso and FS₀

  - id: lasso-path-tie
    method: lasso-path
    source: Worked out for lsqcert
    why: Two columns tie, and only the first may enter.
    inputs: *tie
    expect: &first-alone
      lambdas: [2, 2/3, 0]
      coefs: [[0, 0], [-4/3, 0], [-6, -2]]
      unique: 1

  - id: stagewise-tie
    method: stagewise-path
    source: Worked out for lsqcert
    why: Two columns tie, and only the first may move.
    inputs: *tie
    expect: *first-alone

  - id: lar-ends-early
    method: lar
    source: Worked out for lsqcert
    why: The correlations all vanish after one step, although there are two columns.
    options: {intercept: first}
    inputs:
      X: [[0, 0], [1, 1], [2, 1], [3, 2]]
      y: [1, 3, 5, 7]
    expect:
      lambdas: [10, 0]
      coefs: [[4, 0, 0], [1, 2, 0]]

  - id: lasso-path-twin-columns
    method: lasso-path
    source: Worked out for lsqcert
    why: Equal columns may share their coefficient in any proportion.
    inputs:
      X: [[1, 1], [2, 2]]
      y: [1, 3]
    expect:
      lambdas: [7, 0]
      sum(at(2)): 1
      unique: 0

  - id: linf-leaves-the-box
    method: linf-path
    source: Worked out for lsqcert
    why: The path starts at the sum of the correlations' sizes, with every coefficient on the box.
    inputs: *reversal
    expect:
      lambdas: [5, 5/7, 0]
      coefs: [[0, 0], [3/7, 3/7], [4, -1]]

  - id: linf-uncorrelated-column
    method: linf-path
    source: Worked out for lsqcert
    why: The second column starts with no correlation, and so no sign, yet it is on a face at once.
    inputs:
      X: [[2, 1], [1, 0]]
      y: [0, 1]
    expect:
      X.T @ y: [1, 0]
      lambdas: [1, 1/3, 0]
      coefs: [[0, 0], [1/3, -1/3], [1, -2]]

  - id: huber-jump
    method: huber-path
    source: Worked out for lsqcert
    why: The loss is linear until the residual is δ, so the coefficient jumps, even at full rank.
    inputs: {X: [[1]], y: [3], delta: 1}
    expect:
      lambdas: [1, 1, 0]
      coefs: [[0], [2], [3]]

  - id: huber-free-intercept
    method: huber-path
    source: Worked out for lsqcert
    why: The intercept starts at Huber's location, not at the mean, and a jump comes midway.
    options: {intercept: first}
    inputs: {X: [[0], [1], [2]], y: [0, 1, 10], delta: 1}
    expect:
      lambdas: [2, 1, 1, 0]
      coefs: [[1, 0], [0, 2], [0, 9/2], [-1/2, 5]]
    refutes:
      coefs[0, 0]: mean(y)

  - id: lasso-bound-on-a-knot
    method: lasso-bound
    source: Worked out for lsqcert, against notes on chapter 3 of The Elements of Statistical Learning
    why: The notes print the bound as Σ|bⱼ| ≥ t, which least squares would meet.
    inputs: {X: [[1, 2], [0, 1]], y: [2, -1], t: 1}
    expect:
      coef: [1, 0]
      lam: 1
      rss: 2
    refutes:
      coef: [4, -1]

  - id: lasso-bound-slack
    method: lasso-bound
    source: Worked out for lsqcert
    why: A bound above the norm of least squares does nothing, and matches λ = 0.
    inputs: {X: [[1, 2], [0, 1]], y: [2, -1], t: 6}
    expect:
      coef: [4, -1]
      lam: 0

  # The paper scales the centred columns to unit length. The lengths are irrational, so they are
  # given to 15 digits, and a claim checks them. The orders of events are the paper's. The knots
  # are not printed there: they were computed with NumPy, and scikit-learn's agree.
  - id: diabetes-lasso-path
    method: lasso-path
    source: &paper Efron, Hastie, Johnstone and Tibshirani (2004), Least Angle Regression
    why: >-
      Column 7 leaves and returns, so there are twelve steps for ten columns. The paper's final
      norm of 3460.00 does not come from this file, in which two columns are rounded.
    options: {intercept: first}
    data: &diabetes
      file: diabetes.data
      sha256: 4733febee697862c22139cdac87478a300ce0d101593deb07ed6c0f3328a99cd
      delimiter: "\t"
    given: &columns
      raw: {columns: [AGE, SEX, BMI, BP, S1, S2, S3, S4, S5, S6]}
      lengths: [275.289584262863, 10.4907845791424, 92.7805527729312, 290.456951815443, 726.769085175905,
                638.674700354807, 271.61824525213, 27.0994478287738, 10.9702017824593, 241.423029526017]
    inputs: &scaled
      X: (raw - mean(raw)) / lengths
      y: {columns: Y}
    expect:
      events: [3, 9, 4, 7, 2, 10, 5, 8, 6, 1, -7, 7]
    printed:
      sum(abs(sum(X * X) - 1)): 0.000000000000
      coefs[0, 0]: 152.133484
      lambdas: [949.435260, 889.313785, 452.895701, 316.073379, 130.129537, 88.784299, 68.964790,
                19.981165, 5.477536, 5.088236, 2.182267, 1.310441, 0.000000]
      sum(abs(coefs[:, 1:].T)): [0.0000, 60.1215, 663.6773, 888.9104, 1250.6970, 1440.7845,
                                 1537.0634, 1914.5641, 2115.7287, 2195.7549, 2802.3571, 2862.9929,
                                 3459.9776]
    refutes:
      sum(abs(coefs[-1, 1:])): 3460.00

  - id: diabetes-lar
    method: lar
    source: *paper
    why: Ten steps for ten columns. In the last, the coefficient of column 7 crosses zero.
    options: {intercept: first}
    data: *diabetes
    given: *columns
    inputs: *scaled
    expect:
      events: [3, 9, 4, 7, 2, 10, 5, 8, 6, 1]
    printed:
      lambdas: [949.435260, 889.313785, 452.895701, 316.073379, 130.129537, 88.784299, 68.964790,
                19.981165, 5.477536, 5.088236, 0.000000]

  - id: diabetes-bound
    method: lasso-bound
    source: *paper
    why: At a norm of 1000 only columns 3, 9, 4 and 7 are active.
    options: {intercept: first}
    data: *diabetes
    given: *columns
    inputs:
      X: (raw - mean(raw)) / lengths
      y: {columns: Y}
      t: 1000
    expect:
      coef[[1, 2, 5, 6, 8, 10]]: [0, 0, 0, 0, 0, 0]
      df: 5
