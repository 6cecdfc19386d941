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

  - id: advertising-inference
    method: ols-inference
    source: James, Witten, Hastie and Tibshirani, An Introduction to Statistical Learning, Table 3.4
    why: The whole table of a well-conditioned fit to real data.
    options: {intercept: first}
    uses: advertising
    inputs: {X: X, y: y}
    printed:  # computed with NumPy, to more digits than are in print
      coef: [2.938889369, 0.04576464546, 0.1885300169, -0.001037493042]
      stderr: [0.311908, 0.001395, 0.008611, 0.005871]
      t: [9.422, 32.809, 21.893, -0.177]
      rss: 556.825263
      sqrt(sigma2): 1.685510
      r2: 0.897211
      f: 570.2707

  # The book standardises over all 97 rows, with divisor 96, and only then splits them. Here the
  # fit is on the raw columns, and is then put on the book's scale.
  - id: prostate-inference
    method: ols-inference
    source: The Elements of Statistical Learning, Table 3.2; data of Stamey et al. (1989)
    why: The whole table, the F test of four predictors, and the test errors.
    options: {intercept: first}
    uses: prostate
    inputs: {X: X, y: y}
    let:
      centre: (sum(X) + sum(testX)) / 97
      spread: sqrt((sum((X - centre)^2) + sum((testX - centre)^2)) / 96)
      level: coef[0] + centre @ coef[1:]
      levelError: sqrt(prediction_variance(centre) - sigma2)
      errors: (testy - predict(testX))^2
    expect:
      df: 58
    printed:
      level: 2.46
      levelError: 0.09
      level / levelError: 27.60
      coef[1:] * spread: [0.68, 0.26, -0.14, 0.21, 0.31, -0.29, -0.02, 0.27]
      stderr[1:] * spread: [0.13, 0.10, 0.10, 0.10, 0.12, 0.15, 0.15, 0.15]
      t[1:]: [5.37, 2.75, -1.40, 2.06, 2.47, -1.87, -0.15, 1.74]
      rss: 29.43
      nested_f([2, 5, 6, 7]): 1.67  # age, lcp, gleason and pgg45
      nested_p([2, 5, 6, 7]): 0.17
      mean(errors): 0.521
      sqrt(sum((errors - mean(errors))^2) / 29 / 30): 0.179
      mean((testy - mean(y))^2): 1.057

  - id: inference-nist-norris
    method: ols-inference
    source: NIST StRD, Norris
    why: The certified statistics.
    benchmark: NIST Norris
    options: {intercept: first}
    uses: nist-norris
    inputs: {X: X, y: y}
    expect: {df: 34}
    printed:
      stderr: [0.232818234301152, 0.429796848199937E-03]
      sqrt(sigma2): 0.884796396144373
      r2: 0.999993745883712
      tss - rss: 4255954.13232369
      rss: 26.6173985294224
      sigma2: 0.782864662630069
      f: 5436385.54079785

  - id: inference-nist-pontius
    method: ols-inference
    source: NIST StRD, Pontius
    why: The certified statistics.
    benchmark: NIST Pontius
    options: {intercept: first}
    uses: nist-pontius
    inputs: {X: X, y: y}
    expect: {df: 37}
    printed:
      stderr: [0.107938612033077E-03, 0.157817399981659E-09, 0.486652849992036E-16]
      sqrt(sigma2): 0.205177424076185E-03
      r2: 0.999999900178537
      tss - rss: 15.6040343244198
      rss: 0.155761768796992E-05
      sigma2: 0.420977753505385E-07
      f: 185330865.995752

  - id: inference-nist-noint1
    method: ols-inference
    source: NIST StRD, NoInt1
    why: The certified statistics.
    benchmark: NIST NoInt1
    uses: nist-noint1
    inputs: {X: X, y: y}
    expect: {df: 10}
    printed:
      stderr: [0.165289256198347E-01]
      sqrt(sigma2): 3.56753034006338
      r2: 0.999365492298663
      tss - rss: 200457.727272727
      rss: 127.272727272727
      sigma2: 12.7272727272727
      f: 15750.2500000000

  - id: inference-nist-noint2
    method: ols-inference
    source: NIST StRD, NoInt2
    why: The certified statistics.
    benchmark: NIST NoInt2
    uses: nist-noint2
    inputs: {X: X, y: y}
    expect: {df: 2}
    printed:
      stderr: [0.420827318078432E-01]
      sqrt(sigma2): 0.369274472937998
      r2: 0.993348115299335
      tss - rss: 40.7272727272727
      rss: 0.272727272727273
      sigma2: 0.136363636363636
      f: 298.6666666666667

  - id: inference-nist-filip
    method: ols-inference
    source: NIST StRD, Filip
    why: The certified statistics.
    benchmark: NIST Filip
    options: {intercept: first}
    uses: nist-filip
    inputs: {X: X, y: y}
    expect: {df: 71}
    printed:
      stderr: [
        298.084530995537, 559.779865474950, 466.477572127796, 227.204274477751, 71.6478660875927,
        15.2897178747400, 2.23691159816033, 0.221624321934227, 0.142363763154724E-01,
        0.535617408889821E-03, 0.896632837373868E-05]
      sqrt(sigma2): 0.334801051324544E-02
      r2: 0.996727416185620
      tss - rss: 0.242391619837339
      rss: 0.795851382172941E-03
      sigma2: 0.112091743968020E-04
      f: 2162.43954511489

  - id: inference-nist-longley
    method: ols-inference
    source: NIST StRD, Longley
    why: The certified statistics.
    benchmark: NIST Longley
    options: {intercept: first}
    uses: nist-longley
    inputs: {X: X, y: y}
    expect: {df: 9}
    printed:
      stderr: [
        890420.383607373, 84.9149257747669, 0.334910077722432E-01, 0.488399681651699,
        0.214274163161675, 0.226073200069370, 455.478499142212]
      sqrt(sigma2): 304.854073561965
      r2: 0.995479004577296
      tss - rss: 184172401.944494
      rss: 836424.055505915
      sigma2: 92936.0061673238
      f: 330.285339234588

  - id: inference-nist-wampler1
    method: ols-inference
    source: NIST StRD, Wampler1
    why: The certified statistics of an exact fit, whose F is infinite.
    benchmark: NIST Wampler1
    options: {intercept: first}
    uses: nist-wampler1
    inputs: {X: X, y: y}
    expect: {df: 15}
    printed:
      stderr: [
        0.000000000000000, 0.000000000000000, 0.000000000000000, 0.000000000000000,
        0.000000000000000, 0.000000000000000]
      sqrt(sigma2): 0.000000000000000
      r2: 1.00000000000000
      tss - rss: 18814317208116.7
      rss: 0.000000000000000
      sigma2: 0.000000000000000

  - id: inference-nist-wampler2
    method: ols-inference
    source: NIST StRD, Wampler2
    why: The certified statistics of an exact fit, whose F is infinite.
    benchmark: NIST Wampler2
    options: {intercept: first}
    uses: nist-wampler2
    inputs: {X: X, y: y}
    expect: {df: 15}
    printed:
      stderr: [
        0.000000000000000, 0.000000000000000, 0.000000000000000, 0.000000000000000,
        0.000000000000000, 0.000000000000000]
      sqrt(sigma2): 0.000000000000000
      r2: 1.00000000000000
      tss - rss: 6602.91858365167
      rss: 0.000000000000000
      sigma2: 0.000000000000000

  - id: inference-nist-wampler3
    method: ols-inference
    source: NIST StRD, Wampler3
    why: The certified statistics.
    benchmark: NIST Wampler3
    options: {intercept: first}
    uses: nist-wampler3
    inputs: {X: X, y: y}
    expect: {df: 15}
    printed:
      stderr: [
        2152.32624678170, 2363.55173469681, 779.343524331583, 101.475507550350, 5.64566512170752,
        0.112324854679312]
      sqrt(sigma2): 2360.14502379268
      r2: 0.999995559025820
      tss - rss: 18814317208116.7
      rss: 83554268.0000000
      sigma2: 5570284.53333333
      f: 675524.458240122

  - id: inference-nist-wampler4
    method: ols-inference
    source: NIST StRD, Wampler4
    why: The certified statistics.
    benchmark: NIST Wampler4
    options: {intercept: first}
    uses: nist-wampler4
    inputs: {X: X, y: y}
    expect: {df: 15}
    printed:
      stderr: [
        215232.624678170, 236355.173469681, 77934.3524331583, 10147.5507550350, 564.566512170752,
        11.2324854679312]
      sqrt(sigma2): 236014.502379268
      r2: 0.957478440825662
      tss - rss: 18814317208116.7
      rss: 835542680000.000
      sigma2: 55702845333.3333
      f: 67.5524458240122

  - id: inference-nist-wampler5
    method: ols-inference
    source: NIST StRD, Wampler5
    why: The certified statistics.
    benchmark: NIST Wampler5
    options: {intercept: first}
    uses: nist-wampler5
    inputs: {X: X, y: y}
    expect: {df: 15}
    printed:
      stderr: [
        21523262.4678170, 23635517.3469681, 7793435.24331583, 1014755.07550350, 56456.6512170752,
        1123.24854679312]
      sqrt(sigma2): 23601450.2379268
      r2: 0.224668921574940E-02
      tss - rss: 18814317208116.7
      rss: 0.835542680000000E+16
      sigma2: 557028453333333.
      f: 6.75524458240122E-03
