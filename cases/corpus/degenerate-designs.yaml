# Designs on which the normal equations fail. The text describes them without figures, so each
# is a small problem made for this corpus, with its derivation in a comment.
version: 1
cases:
  # XXᵀ = [[2, 1], [1, 2]] and (XXᵀ)⁻¹y = (0, 1), so the shortest solution is Xᵀ(0, 1).
  - id: wide
    method: ols
    source: Multiple regression and the normal equation, more columns than rows
    why: XᵀX is singular, and with independent rows every minimiser fits exactly.
    inputs: &wide
      X: [[1, 1, 0], [0, 1, 1]]
      y: [1, 2]
    expect:
      det(X.T @ X): 0
      rank: 2
      kernel / kernel[2, 0]: [[1], [-1], [1]]
      fitted: [1, 2]
      rss: 0

  - id: wide-min-norm
    method: min-norm
    source: Multiple regression and the normal equation, more columns than rows
    why: The shortest exact fit lies in the span of the rows.
    inputs: *wide
    expect:
      coef: [0, 1, 1]

  # The rows are u = (1, 2, 2) and 2u. With t = u·b, (1 − t)² + (7 − 2t)² is least at t = 3,
  # and the shortest such b is 3u/9.
  - id: wide-dependent-rows
    method: min-norm
    source: Multiple regression and the normal equation, more columns than rows
    why: Refutes the slip that more columns than rows always give an exact fit.
    inputs:
      X: [[1, 2, 2], [2, 4, 4]]
      y: [1, 7]
    expect:
      rank: 1
      coef: [1/3, 2/3, 2/3]
      residuals: [-2, 1]
      rss: 5
    refutes:
      rss: 0

  # On metres alone the line is 1/3 + 3x/2, as in the case normal-equation. So the minimisers
  # have b₁ + 100·b₂ = 3/2, and the shortest is (1, 100)·(3/2)/10001.
  - id: metres-and-centimetres
    method: ols
    source: Multiple regression and the normal equation, one length in two units
    why: One column is 100 times another, so only one combination of their slopes is fixed.
    options: {intercept: first}
    inputs: &lengths
      X: [[1, 100], [2, 200], [3, 300]]
      y: [2, 3, 5]
    expect:
      det(design.T @ design): 0
      rank: 2
      kernel / kernel[2, 0]: [[0], [-100], [1]]
      coef[1] + 100 * coef[2]: 3/2
      fitted: [11/6, 10/3, 29/6]
      rss: 1/6

  - id: metres-and-centimetres-min-norm
    method: min-norm
    source: Multiple regression and the normal equation, one length in two units
    why: The least norm depends on the units, and favours the longer column.
    options: {intercept: first}
    inputs: *lengths
    expect:
      coef: [1/3, 3/20002, 150/10001]

  # The second column is 1 + d·(−1, 0, 1). On 1 and (−1, 0, 1) the fit is (5/3, 1/2), so
  # b₂ = 1/(2d), b₁ = 5/3 − b₂, and the determinant of XᵀX is 3·2d².
  - id: nearly-dependent
    method: ols
    source: Multiple regression and the normal equation, nearly dependent columns
    why: The coefficients are large and cancel, while the fit is an ordinary one.
    given:
      d: 2^-10
    inputs:
      X: [[1, 1 - d], [1, 1], [1, 1 + d]]
      y: [1, 2, 2]
    expect:
      det(X.T @ X): 6 * d^2
      rank: 2
      coef: [5/3 - 512, 512]
      fitted: [7/6, 5/3, 13/6]
      rss: 1/6
