# QR in its thin and full forms, R alone, and what they are used for.
version: 2
tasks:
  - {name: thin, method: qr, function: thin}
  - {name: full, method: qr, adapter: "adapter.py:full"}
  - {name: triangle, method: qr, adapter: "adapter.py:triangle", returns: {Q: 0, R: 1}}
  - {name: square system, method: ols, function: solve, exclude: [tall, wide]}
  - {name: least squares, method: ols, function: solve}
  - {name: volume, reference: solution.py, arguments: [X], adapter: "adapter.py:volume"}
