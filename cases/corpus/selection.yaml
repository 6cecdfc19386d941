# Selection. Apart from the prostate data, each is a small problem made for this corpus, with its
# derivation in a comment. Columns are numbered from 0.
version: 1
cases:
  - id: prostate-best-subset
    method: best-subset
    source: The Elements of Statistical Learning, Table 3.3; data of Stamey et al. (1989)
    why: The best pair of predictors. The book scales them over all 97 rows, with divisor 96.
    options: {intercept: first}
    data:
      file: prostate.data
      sha256: 65e3c8581c1a140aa4ad27d857df18e024d3ea7560f6a653417740e783daad71
      delimiter: "\t"
    given:
      allX: {columns: &predictors [lcavol, lweight, age, lbph, svi, lcp, gleason, pgg45]}
      testX: {columns: *predictors, rows: {train: F}}
      testy: {columns: lpsa, rows: {train: F}}
    inputs:
      X: {columns: *predictors, rows: {train: T}}
      y: {columns: lpsa, rows: {train: T}}
      k: 2
    let:
      scaled: coef[1:] * sqrt(sum((allX - mean(allX))^2) / 96)
      losses: (testy - coef[0] - testX @ coef[1:])^2
    expect:
      subsets: [[0, 1]]
      coef[3:]: [0, 0, 0, 0, 0, 0]
    printed:
      coef[0] + mean(allX) @ coef[1:]: 2.477
      scaled[:2]: [0.740, 0.316]
      mean(losses): 0.492
      sqrt(sum((losses - mean(losses))^2) / 29 / 30): 0.143

  # The columns are orthonormal, so the least-squares slopes are Xᵀy = (1, −3, 2).
  - id: orthonormal-best-subset
    method: best-subset
    source: Notes on chapter 3 of ESL, the table for orthonormal columns
    why: The k slopes that are largest in absolute value are kept, and not shrunk.
    inputs:
      X: "[[1, 1, 1], [1, -1, -1], [-1, 1, -1], [-1, -1, 1]] / 2"
      y: [1, 2, -2, 3]
      k: 2
    expect:
      X.T @ y: [1, -3, 2]
      coef: [0, -3, 2]
      rss: 5

  - id: tied-subsets
    method: best-subset
    source: Notes on chapter 3 of ESL, best-subset selection
    why: Two subsets tie exactly. Either is right, and a mixture of the two is not.
    inputs:
      X: [[1, 0, 0], [0, 1, 0], [0, 0, 1]]
      y: [3, 2, -2]
      k: 2
    expect:
      subsets: [[0, 1], [0, 2]]
      unique: 0
      rss: 4

  # RSS is 17, 10 and 14/3 for columns 0, 1 and 2 alone, and 1, 9/2 and 2 for the pairs (0, 1),
  # (0, 2) and (1, 2). The best single column is not in the best pair.
  - id: best-pair
    method: best-subset
    source: Notes on chapter 3 of ESL, best-subset selection
    why: The best subsets of different sizes need not be nested.
    inputs:
      X: &decoy [[1, 0, 1], [0, 1, 1], [0, 0, 1], [0, 0, 0]]
      y: [3, 4, 1, 0]
      k: 2
    expect:
      coef: [3, 4, 0]
      rss: 1

  - id: forward-misses-the-best-pair
    method: forward-stepwise
    source: Notes on chapter 3 of ESL, stepwise selection
    why: Forward stepwise keeps its first choice, column 2, and so ends above the best RSS of 1.
    inputs: {X: *decoy, y: [3, 4, 1, 0], k: 2}
    expect:
      coef: [0, 2, 2]
      rss: 2

  - id: tie-with-one-answer
    method: forward-stepwise
    source: Notes on chapter 3 of ESL, stepwise selection
    why: Two columns tie, and each takes a step of its own. Either order ends at the same fit.
    inputs:
      X: &units [[1, 0, 0], [0, 1, 0], [0, 0, 1]]
      y: [2, -2, 1]
      k: 2
    expect:
      coef: [2, -2, 0]
      unique: 1

  - id: backward-misses-the-best-column
    method: backward-stepwise
    source: Notes on chapter 3 of ESL, stepwise selection
    why: Backward stepwise drops column 2 first, though it is the best one alone.
    inputs: {X: *decoy, y: [3, 4, 1, 0], k: 1}
    expect:
      coef: [0, 4, 0]
      rss: 10

  # With four rows a column is worth a factor of √e = 1.65 in RSS. Adding columns 2, 1 and 0
  # takes RSS from 105/4 to 15/2, 33/8 and 1. Dropping column 2 then raises it only to 5/4.
  - id: stepwise-drops-its-first-choice
    method: stepwise
    source: Notes on chapter 3 of ESL, stepwise selection
    why: A search that only adds would end at the full model.
    inputs: {X: *decoy, y: [3, 4, 1/2, 1]}
    expect:
      coef: [3, 4, 0]
      rss: 5/4

  # The residual goes from (1, 2) to (−1/2, 1/2), (0, 1/2) and (−1/4, 1/4).
  - id: stagewise-returns-to-a-column
    method: forward-stagewise
    source: Notes on chapter 3 of ESL, forward stagewise regression
    why: Earlier slopes are not refitted, so p steps do not reach least squares, (−1, 2).
    inputs:
      X: [[1, 1], [0, 1]]
      y: [1, 2]
      steps: 3
    expect:
      columns: [1, 0, 1]
      coef: [-1/2, 7/4]

  # ⟨xⱼ,y⟩ = (8, 9) and the lengths are (2, 3), so column 0 wins by 4 to 3, with a step of 8/4.
  - id: stagewise-step-needs-the-length
    method: forward-stagewise
    source: Notes on chapter 3 of ESL, forward stagewise regression
    why: Refutes the slip that the step is ⟨xⱼ,r⟩, which holds only for columns of unit length.
    inputs:
      X: [[2, 0], [0, 3]]
      y: [4, 3]
      steps: 1
    expect:
      X.T @ y: [8, 9]
      coef: [2, 0]
    refutes:
      coef[0]: 8
      coef[1]: 9

  - id: tied-steps-with-one-answer
    method: incremental-stagewise
    source: Notes on chapter 3 of ESL, incremental forward stagewise regression
    why: Two columns tie, and a step moves only one of them. The next step moves the other.
    inputs: {X: *units, y: [2, -2, 1], eps: 1/4, steps: 2}
    expect:
      coef: [1/4, -1/4, 0]
      unique: 1

  # The residual goes from (9/2, −3) to (7/2, −3), (5/2, −3) and (5/2, −3/2).
  - id: incremental-steps
    method: incremental-stagewise
    source: Notes on chapter 3 of ESL, incremental forward stagewise regression
    why: The choice is scaled by the columns' lengths, and the step is not.
    inputs:
      X: [[2, 0], [0, 3]]
      y: [9/2, -3]
      eps: 1/2
      steps: 3
    expect:
      columns: [0, 0, 1]
      coef: [1, -1/2]

  # Xᵀr = y − b. Bringing both entries down to 3/2 costs 3/2 + 1/2, which is all of t.
  - id: orthonormal-dantzig
    method: dantzig
    source: Notes on chapter 3 of ESL, the Dantzig selector
    why: On orthonormal columns it is soft thresholding, as the lasso is.
    inputs:
      X: [[1, 0], [0, 1]]
      y: [3, -2]
      t: 2
    expect:
      coef: [3/2, -1/2]
      objective: 3/2

  # x₀ᵀr = 3 − b₀ − 2b₁ is at least 2, and equal to 2 only at b = (0, 1/2).
  - id: dantzig-is-not-the-lasso
    method: dantzig
    source: Notes on chapter 3 of ESL, the Dantzig selector
    why: The active column has the smaller correlation. The lasso takes the other one.
    inputs:
      X: [[1, 2], [0, 1]]
      y: [3, -4]
      t: 1/2
    expect:
      coef: [0, 1/2]
      X.T @ (y - X @ coef): [2, -1/2]
      unique: 1

  # x₀ᵀr = 3 − b₀ − b₁ is at least 2, and x₁ᵀr = 2 − b₀ − 2b₁ stays smaller along b₀ + b₁ = 1.
  - id: dantzig-many-solutions
    method: dantzig
    source: Notes on chapter 3 of ESL, the Dantzig selector
    why: Even at full rank a whole edge can be optimal.
    inputs:
      X: [[1, 1], [0, 1]]
      y: [3, -1]
      t: 1
    expect:
      objective: 2
      sum(coef): 1
      rank: 2
      unique: 0
