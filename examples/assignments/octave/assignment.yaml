# Octave, with a file for each function. X comes with its ones.
version: 2
tasks:
  - {function: cost, reference: solution/cost.m, arguments: [X, y, coef]}
  - function: descend
    reference: solution/descend.m
    arguments: [X, y, coef, step, {count: [1, 15]}]
    returns: {theta: 3, costs: 1}
  - name: descend with one variable
    reference: solution/descend.m
    arguments: [X, y, {number: [-1, 1]}, step, {count: [1, 15]}]
    returns: {theta: 3, costs: 1}
    adapter: adapter.m:one_variable
  - function: standardise
    reference: solution/standardise.m
    arguments: [X]
    returns: [Z, mu, sigma]
  - {method: ols, function: normal_equations}
