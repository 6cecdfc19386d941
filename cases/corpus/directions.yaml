# Section 3.5 of The Elements of Statistical Learning (ESL). The problems are worked by hand.
#
# The rows (±2, 0) and (0, ±1) have XᵀX = G = diag(8, 2). With y = (5, 1, 4, 2), Xᵀy = s = (8, 2),
# so least squares has the slopes (1, 1), and one step of PLS has s·(sᵀs/sᵀGs) = s·68/520.
version: 1
cases:
  - id: pcr-keeps-or-drops
    method: pcr
    source: ESL, section 3.5.1
    why: A component is kept whole or dropped, and the intercept allows for the means.
    inputs:
      X: &moved [[3, 2], [-1, 2], [1, 3], [1, 1]]
      y: [5, 1, 4, 2]
      k: 1
    expect:
      coef: [2, 1, 0]
      directions: [[1], [0]]

  # G = [[4, 2], [2, 2]] has the top eigenvector (2, √5 − 1), and least squares is (1, 0).
  - id: pcr-golden
    method: pcr
    source: ESL, section 3.5.1
    why: Whole numbers can have an irrational answer.
    inputs:
      X: [[1, 1], [-1, -1], [1, 0], [-1, 0]]
      y: [1, -1, 1, -1]
      k: 1
    expect:
      coef: [0, (5 + sqrt(5))/10, sqrt(5)/5]

  - id: pcr-past-the-rank
    method: pcr
    source: ESL, section 3.5.1
    why: A k above the rank acts as the rank, and gives the solution of least norm.
    inputs:
      X: [[0, 0], [1, 2], [2, 4]]
      y: [1, 6, 11]
      k: 2
    expect:
      coef: [1, 1, 2]
      components: 1

  - id: pls-inflates
    method: pls
    source: ESL, section 3.5.2
    why: PLS shrinks the second slope of least squares, (1, 1), and inflates the first.
    inputs:
      X: *moved
      y: [5, 1, 4, 2]
      k: 1
    expect:
      coef: [93/65, 68/65, 17/65]

  - id: pls-orthonormal
    method: pls
    source: ESL, Exercise 3.14
    why: On orthonormal columns one step is least squares, and there is no second.
    inputs:
      X: [[1/2, 1/2], [1/2, -1/2], [-1/2, 1/2], [-1/2, -1/2]]
      y: [7, 3, 1, 1]
      k: 2
    expect:
      coef: [3, 4, 2]
      components: 1

  - id: pls-constant-column
    method: pls
    source: ESL, Algorithm 3.3
    why: A constant column leaves nothing for the last step, which must not divide by zero.
    inputs:
      X: [[0, 3], [1, 3], [2, 3], [3, 3]]
      y: [1, 2, 2, 5]
      k: 2
    expect:
      coef: [7/10, 6/5, 0]
      components: 1

  # XᵀY = [[8, 0], [0, 10]], so the first weight is (0, 1), though that column has less variance.
  - id: pls-two-outputs
    method: pls
    source: ESL, section 3.7
    why: The outputs share their directions, so one step leaves the first output unfitted.
    inputs:
      X: [[2, 0], [-2, 0], [0, 1], [0, -1]]
      y: [[3, 0], [-1, 0], [1, 5], [1, -5]]
      k: 1
    expect:
      coef: [[1, 0], [0, 0], [0, 5]]
