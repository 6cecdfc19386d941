# Published fits to public data. The files are not shipped: see docs/cases.md.
version: 1
cases:
  - id: advertising
    method: ols
    source: James, Witten, Hastie and Tibshirani, An Introduction to Statistical Learning, Table 3.4
    why: A well-conditioned fit to real data. Two fitted values that circulate for it are wrong.
    options: {intercept: first}
    data:
      file: Advertising.csv
      sha256: 69104adc017e75d7019f61fe66ca2eb4ab014ee6f2a9b39b452943f209352010
    inputs:
      X: {columns: [TV, Radio, Newspaper]}
      y: {columns: Sales}
    let:
      tss: sum((y - mean(y))^2)
      stderr: sqrt(rss / 196 * diag(inv(design.T @ design)))
    printed:
      fitted[2]: 12.31  # as in "Multiple regression and the normal equation"
      # Computed with NumPy, to more digits than the book prints.
      coef: [2.9389, 0.04576, 0.18853, -0.00104]
      fitted[:3]: [20.523974, 12.337855, 12.307671]
      stderr: [0.311908, 0.001395, 0.008611, 0.005871]
      coef / stderr: [9.422, 32.809, 21.893, -0.177]
      rss: 556.825263
      sqrt(rss / 196): 1.685510
      1 - rss / tss: 0.897211
      (tss - rss) / 3 / (rss / 196): 570.2707
    refutes:
      fitted[0]: 20.24
      fitted[1]: 12.43

  # The book standardises the predictors, which changes none of these figures.
  - id: prostate
    method: ols
    source: The Elements of Statistical Learning, Table 3.2; data of Stamey et al. (1989)
    why: Eight correlated predictors, fitted on 67 training rows and tested on the other 30.
    options: {intercept: first}
    data: &prostate
      file: prostate.data
      sha256: 65e3c8581c1a140aa4ad27d857df18e024d3ea7560f6a653417740e783daad71
      delimiter: "\t"
    given:
      testX:
        columns: &predictors [lcavol, lweight, age, lbph, svi, lcp, gleason, pgg45]
        rows: {train: F}
      testy: {columns: lpsa, rows: {train: F}}
    inputs:
      X: {columns: *predictors, rows: {train: T}}
      y: {columns: lpsa, rows: {train: T}}
    let:
      score: coef / sqrt(rss / 58 * diag(inv(design.T @ design)))
    printed:
      rss: 29.43
      score[1:]: [5.37, 2.75, -1.40, 2.06, 2.47, -1.87, -0.15, 1.74]
      mean((testy - predict(testX))^2): 0.521
      mean((testy - mean(y))^2): 1.057

  - id: prostate-four-predictors
    method: ols
    source: The Elements of Statistical Learning, section 3.2.1; data of Stamey et al. (1989)
    why: The smaller model of the book's F test, without age, lcp, gleason and pgg45.
    options: {intercept: first}
    data: *prostate
    inputs:
      X: {columns: [lcavol, lweight, lbph, svi], rows: {train: T}}
      y: {columns: lpsa, rows: {train: T}}
    printed:
      rss: 32.81
      (rss - 29.426384) / 4 / (29.426384 / 58): 1.67  # against the full model's RSS, from NumPy

  - id: diabetes
    method: ols
    source: Efron, Hastie, Johnstone and Tibshirani (2004), Least Angle Regression
    why: The end of the lasso path. The paper's norm, 3460.00, needs data that the file rounds.
    options: {intercept: first}
    data:
      file: diabetes.data
      sha256: 4733febee697862c22139cdac87478a300ce0d101593deb07ed6c0f3328a99cd
      delimiter: "\t"
    inputs:
      X: {columns: [AGE, SEX, BMI, BP, S1, S2, S3, S4, S5, S6]}
      y: {columns: Y}
    let:
      norm: abs(coef[1:]) @ sqrt(sum((X - mean(X))^2))  # with columns of unit length
    printed:  # computed with NumPy, and not in the paper
      mean(y): 152.133484
      sum((y - mean(y))^2): 2621009.1
      rss: 1263985.8
      norm: 3459.9776
    refutes:
      norm: 3460.00
