# The linters of ./check that are not Python packages.
conda:
  - shellcheck
  - actionlint
  - biome
