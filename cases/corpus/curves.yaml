# Polynomials and linearised models.
version: 1
cases:
  - id: quadratic-polynomial
    method: polynomial
    source: Least squares and residuals, the quadratic
    why: Three points fix a parabola, lowest power first.
    inputs: {x: [0, 1, 2], y: [1, 2, 2], degree: 2}
    expect:
      coef: [1, 3/2, -1/2]
      rss: 0
      predict(3): 1

  - id: line-polynomial
    method: polynomial
    source: Least squares and residuals, Example 1
    why: A line is the polynomial of degree 1.
    inputs: {x: [0, 1, 2], y: [1, 2, 2], degree: 1}
    expect:
      coef: [7/6, 1/2]
      predict(3): 8/3

  - id: weighted-constant-polynomial
    method: polynomial
    source: Least squares and residuals, Example 3
    why: Degree 0 gives the weighted mean. NumPy's polyfit, given these weights, gives 40/33.
    inputs: {x: [0, 1, 2], y: [0, 2, 8], w: [1, 1, 1/4], degree: 0}
    expect:
      coef: [16/9]
    refutes:
      coef: [40/33]

  # In units of log 2 the points are (0, 0), (1, 1) and (2, 1): Example 1, less 1.
  - id: power-law
    method: power
    source: Worked by hand from Least squares and residuals, Example 1
    why: The intercept of the line is log a, not a.
    inputs: {x: [1, 2, 4], y: [1, 2, 2]}
    expect:
      line: [log(2) / 6, 1/2]
      a: 2^(1/6)
      b: 1/2
      rss: log(2)^2 / 6
      original_rss: (1 - 2^(1/6))^2 + (2 - 2^(2/3))^2 + (2 - 2^(7/6))^2
    refutes:
      a: log(2) / 6

  - id: exponential-growth
    method: exponential
    source: Least squares and residuals, Example 4
    why: Both constants of y = 2·3ˣ are exponentials of those of the line.
    inputs: {x: [0, 1, 2], y: [2, 6, 18]}
    expect:
      line: [log(2), log(3)]
      a: 2
      b: 3
      rss: 0
      original_rss: 0

  - id: reciprocal-input-curve
    method: reciprocal-input
    source: Least squares and residuals, Example 4
    why: The points lie on y = 1 + 4/x.
    inputs: {x: [1, 2, 4], y: [5, 3, 2]}
    expect:
      a: 1
      b: 4
      rss: 0

  - id: reciprocal-response-curve
    method: reciprocal-response
    source: Least squares and residuals, Example 5
    why: The sum of squares that is minimised is that of 1/y, and the curve has a pole.
    inputs: {x: [0, 1, 2], y: [1, 1/2, 1/4]}
    expect:
      a: 5/6
      b: 3/2
      rss: 1/6
      fitted: [6/5, 3/7, 6/23]
      original_rss: 1/25 + 1/196 + 1/8464
      pole: -5/9
      (1/y - 1/fitted)^2: (y - fitted)^2 / (y^2 * fitted^2)

  - id: logarithmic-curve
    method: logarithmic
    source: Least squares and residuals, Exercise 4
    why: The points lie on y = −1 + 2·log x, with the natural logarithm.
    reference: logarithmic
    inputs: {x: [1, e, e^2], y: [-1, 1, 3]}
    expect:
      a: -1
      b: 2
      rss: 0

  - id: polynomial-nist-norris
    method: polynomial
    source: NIST StRD, Norris
    why: The certified coefficients, from x itself.
    benchmark: NIST Norris
    uses: nist-norris
    inputs: {x: x, y: y, degree: 1}
    printed:
      coef: [-0.262323073774029, 1.00211681802045]

  - id: polynomial-nist-pontius
    method: polynomial
    source: NIST StRD, Pontius
    why: The certified coefficients, from x itself.
    benchmark: NIST Pontius
    uses: nist-pontius
    inputs: {x: x, y: y, degree: 2}
    printed:
      coef: [0.673565789473684E-03, 0.732059160401003E-06, -0.316081871345029E-14]

  - id: polynomial-nist-filip
    method: polynomial
    source: NIST StRD, Filip
    why: Given x, and not its rounded powers, a solver could get 14 digits and not just 8.
    benchmark: NIST Filip
    uses: nist-filip
    inputs: {x: x, y: y, degree: 10}
    printed:
      coef: [
        -1467.48961422980, -2772.17959193342, -2316.37108160893, -1127.97394098372,
        -354.478233703349, -75.1242017393757, -10.8753180355343, -1.06221498588947,
        -0.670191154593408E-01, -0.246781078275479E-02, -0.402962525080404E-04]

  - id: polynomial-nist-wampler1
    method: polynomial
    source: NIST StRD, Wampler1
    why: The certified coefficients, from x itself.
    benchmark: NIST Wampler1
    uses: nist-wampler1
    inputs: {x: x, y: y, degree: 5}
    printed:
      coef: [
        1.00000000000000, 1.00000000000000, 1.00000000000000, 1.00000000000000, 1.00000000000000,
        1.00000000000000]

  - id: polynomial-nist-wampler2
    method: polynomial
    source: NIST StRD, Wampler2
    why: The certified coefficients, from x itself.
    benchmark: NIST Wampler2
    uses: nist-wampler2
    inputs: {x: x, y: y, degree: 5}
    printed:
      coef: [
        1.00000000000000, 0.100000000000000, 0.100000000000000E-01, 0.100000000000000E-02,
        0.100000000000000E-03, 0.100000000000000E-04]

  - id: polynomial-nist-wampler3
    method: polynomial
    source: NIST StRD, Wampler3
    why: The certified coefficients, from x itself.
    benchmark: NIST Wampler3
    uses: nist-wampler3
    inputs: {x: x, y: y, degree: 5}
    printed:
      coef: [
        1.00000000000000, 1.00000000000000, 1.00000000000000, 1.00000000000000, 1.00000000000000,
        1.00000000000000]

  - id: polynomial-nist-wampler4
    method: polynomial
    source: NIST StRD, Wampler4
    why: The certified coefficients, from x itself.
    benchmark: NIST Wampler4
    uses: nist-wampler4
    inputs: {x: x, y: y, degree: 5}
    printed:
      coef: [
        1.00000000000000, 1.00000000000000, 1.00000000000000, 1.00000000000000, 1.00000000000000,
        1.00000000000000]

  - id: polynomial-nist-wampler5
    method: polynomial
    source: NIST StRD, Wampler5
    why: The certified coefficients, from x itself.
    benchmark: NIST Wampler5
    uses: nist-wampler5
    inputs: {x: x, y: y, degree: 5}
    printed:
      coef: [
        1.00000000000000, 1.00000000000000, 1.00000000000000, 1.00000000000000, 1.00000000000000,
        1.00000000000000]
