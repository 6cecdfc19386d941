# A class that stores its weights, with feature maps of one variable beside a column of ones.
version: 2
tasks:
  - {name: fit, method: ols, adapter: "adapter.py:fit"}
  - {name: predict, reference: solution.py, arguments: [X, coef], adapter: "adapter.py:predict"}
  - name: powers
    reference: solution.py
    arguments: [{count: [1, 6]}, y]
    adapter: adapter.py:powers
  - name: sine
    reference: solution.py
    arguments: [{count: [0, 4]}, y]
    adapter: adapter.py:sine
