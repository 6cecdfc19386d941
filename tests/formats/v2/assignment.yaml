version: 2
title: Homework 4
seed: 20270104
files: [course.py]
credit: proportional
tasks:
  - name: ridge
    method: ridge
    adapter: adapter.py:ridge
    credit: whole
  - name: inference
    method: ols-inference
    returns: {coef: 2, stderr: 2, p: 1}
  - name: everything
    function: everything
    reference: solution.py
    arguments:
      [y, X, w, coef, X_new, y_new, lam, step, folds, {count: [0, 30]}, {number: [0.5, 2]}, {value: [1, 2]}]
    returns: {w: 3, loss: 1}
