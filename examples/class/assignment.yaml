# A sample. Its submissions are model-written, and a real assignment keeps its seed private.
version: 2
title: Homework 3
seed: 20270102
tasks:
  - name: ridge
    method: ridge
    function: fit
    intercept: first
    points: 10
    ban: [sklearn]
