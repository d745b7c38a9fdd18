# What ./check and `cipherbench pin` add to .venv.
extends: workflow
pip:
  - uv
  - ruff
  - mypy
  - snakefmt
  - pytest
  - pytest-xdist
  - hypothesis
  - pandas-stubs
  - scipy-stubs
  - types-pyyaml
  - xlrd
  # Drives the system's Chromium.
  - playwright
  # For type-checking the runners.
  - pycryptodome>=4,<5
  - cryptography
