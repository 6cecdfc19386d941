# The ridge bound, the group lasso, SCAD and the bridge. "Linear methods" is a set of notes on
# chapter 3 of The Elements of Statistical Learning (ESL). It gives no figures, so each problem is
# built backwards from its answer, through the conditions of optimality.
version: 1
cases:
  # (XᵀX + I)b = Xᵀy is [[4, 3], [3, 6]]b = (5, 6), so b = (4/5, 3/5), whose length is 1.
  - id: ridge-bound-tight
    method: ridge-bound
    source: Linear methods, the constrained form of ridge
    why: >-
      A ridge fit solves the bound at its own squared length. With the residuals not squared, as
      printed, the answer would point along Xᵀ1.
    inputs:
      X: &line [[1, 0], [1, 1], [1, 2]]
      y: [1, 2, 2]
      t: 1
    expect:
      coef: [4/5, 3/5]
      lam: 1
      rss: 2/5
    refutes:
      coef: [1/sqrt(2), 1/sqrt(2)]

  - id: ridge-bound-slack
    method: ridge-bound
    source: Linear methods, the constrained form of ridge
    why: A bound that least squares meets changes nothing, and matches λ = 0.
    inputs: {X: *line, y: [1, 2, 2], t: 2}
    expect:
      coef: [7/6, 1/2]
      lam: 0

  - id: ridge-bound-wide
    method: ridge-bound
    source: Linear methods, the constrained form of ridge
    why: A tight bound makes the answer unique, although the columns are equal.
    inputs: {X: [[1, 1]], y: [4], t: 4}
    expect:
      coef: [sqrt(2), sqrt(2)]
      lam: 2*sqrt(2) - 2
      unique: 1

  # The first group has length 5 and weight √4, so it keeps 3/5 of itself.
  - id: group-lasso-orthonormal
    method: group-lasso
    source: Linear methods, the group lasso; ESL, section 3.8.4
    why: >-
      The weight is the root of a group's size, not the size. A group that stays may hold zeros.
      The second group is exactly on its knot.
    inputs:
      X: diag([1, 1, 1, 1, 1])
      y: [3, 4, 0, 0, 1]
      groups: [0, 0, 0, 0, 1]
      lam: 1
    expect:
      coef: [9/5, 12/5, 0, 0, 0]
    refutes:
      coef: [3/5, 4/5, 0, 0, 0]

  # At b = (2, 2), r = (0, 2, 0) and Xᵀr = (2, 2), which is λ√2·b/‖b‖.
  - id: group-lasso-correlated
    method: group-lasso
    source: Linear methods, the group lasso
    why: >-
      The columns of a group need not be orthogonal. With the loss ‖r‖, not squared, as printed,
      the penalty would have to balance Xᵀr/‖r‖.
    inputs: {X: *line, y: [2, 6, 6], groups: [0, 0], lam: 2}
    expect:
      coef: [2, 2]
      X.T @ residuals: [2, 2]
    refutes:
      X.T @ residuals / sqrt(rss): lam * sqrt(2) * coef / sqrt(coef @ coef)

  - id: group-lasso-twins
    method: group-lasso
    source: Linear methods, the group lasso
    why: Two groups with the same columns can share the fit in any proportion.
    inputs:
      X: [[1, 0, 1, 0], [1, 1, 1, 1], [1, 2, 1, 2]]
      y: [1, 3, 3]
      groups: [0, 0, 1, 1]
      lam: 1
    expect:
      fitted: [1, 2, 3]
      unique: 0

  # Xᵀy = (3/2, 3, −4). Fan and Li's rule gives z − λ, ((a − 1)z − aλ)/(a − 2) and z.
  - id: scad-orthonormal
    method: scad
    source: Fan and Li (2001), equation 2.8; ESL, section 3.8.5
    why: One slope on each piece. A large slope is not shrunk at all.
    inputs:
      X: &orthonormal [[1/2, 1/2, 1/2], [1/2, -1/2, -1/2], [-1/2, 1/2, -1/2], [-1/2, -1/2, 1/2]]
      y: [1/4, 5/4, 11/4, -17/4]
      lam: 1
      a: 3.7
    expect:
      coef: [1/2, 44/17, -4]
      is_global: 1

  # Here f(b) = b²/8 − cb + P(b) with c = 9/10: f(0) = 0, and f(18/5) = −81/50 + 2 is above it.
  - id: scad-two-minima
    method: scad
    source: ESL, section 3.8.5
    why: On a short column least squares is a local minimiser too, though zero is the global one.
    inputs: {X: [[1/2], [0]], y: [9/5, 0], lam: 1, a: 3}
    expect:
      coef: [0]
      is_global: 1

  # Xᵀy = (257/64, −865/96, 0), which is b + λ·sign b/(2√|b|) at b = (4, −9, 0).
  - id: bridge-strong-signals
    method: bridge
    source: ESL, section 3.4.3
    why: Zero is a local minimiser, but no working method stays there with signals this strong.
    given:
      z: [257/64, -865/96, 0]
      H: *orthonormal
    inputs: {X: H, y: H @ z, lam: 1/16, q: 1/2}
    expect:
      coef: [4, -9, 0]
      is_global: 1

  # At b = (1, 1), Xᵀr = (1, 1), which is 3λb².
  - id: bridge-cubic
    method: bridge
    source: ESL, section 3.4.3
    why: With q > 1 the problem is strictly convex, and the penalty's slope has the factor q.
    inputs: {X: *line, y: [1, 3, 3], lam: 1/3, q: 3}
    expect:
      coef: [1, 1]
      unique: 1

  # f(0) = 0, and f(1) = 1/2 − 3/2 + 1 = 0.
  - id: bridge-at-its-jump
    method: bridge
    source: ESL, section 3.4.3
    why: The global minimiser jumps from 0 to 1, and at the jump both are right.
    inputs: {X: [[1], [0]], y: [3/2, 0], lam: 1, q: 1/2}
    expect:
      is_global: 1
      unique: 0
