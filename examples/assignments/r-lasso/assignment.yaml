# R, with named lists. The loss is over 2n, and the folds are numbered from 1.
version: 2
tasks:
  - {function: standardise, reference: solution.R, arguments: [X, y]}
  - {function: soft, reference: solution.R, arguments: [{number: [-5, 5]}, lam]}
  - {function: objective, reference: solution.R, arguments: [X, y, coef, lam]}
  - {name: fit, reference: solution.R, arguments: [X, y, lam], adapter: "adapter.R:fit", tol: 1e-3}
  - {name: path, reference: solution.R, arguments: [X, y], adapter: "adapter.R:path", tol: 1e-3}
  - function: lasso
    reference: solution.R
    arguments: [X, y, {value: [1, 0.3, 0.1]}]
    tol: 1e-3
    exclude: [many-columns]
  - function: validate
    reference: solution.R
    arguments: [X, y, {value: [1, 0.3]}, folds]
    tol: 1e-3
    exclude: [many-columns]
