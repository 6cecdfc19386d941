# Ridge for classification. Every submission imports a module of the course's.
version: 2
files: [course_utils.py]
tasks:
  - {name: train, method: ridge, function: train, outputs: many}
  - {function: classify, reference: solution.py, arguments: [X, coef], outputs: many}
  - name: indicators
    reference: solution.py
    arguments: [y, {count: [2, 6]}]
    adapter: adapter.py:indicators
