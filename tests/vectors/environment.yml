name: laneops-vectors
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - numpy=2.5
  - scipy=1.18
  - ml_dtypes=0.5
  - mpmath=1.4
