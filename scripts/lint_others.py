"""Lints what is not Python. C and C++ need no linter here: their builds make warnings errors."""

import os
import sys

from cipherbench import layout
from cipherbench.environments.install import run_in
from cipherbench.environments.spec import Environment

SCRIPT = r"""
grep -lE '^#!.*\b(ba)?sh$' reproduce check .ci/run $(find scripts -maxdepth 2 -type f) |
    xargs shellcheck --external-sources --source-path=SCRIPTDIR
shellcheck --shell=bash scripts/backends/_shared/*/*.sh
actionlint .github/workflows/*
biome check --error-on-warnings --colors=off manuscript

export GOTOOLCHAIN=local CGO_ENABLED=0 GOWORK=off GOFLAGS="-modcacherw -trimpath -buildvcs=false"
export GOPATH="$CACHE/go" GOMODCACHE="$CACHE/go/modules" GOCACHE="$CACHE/go/build"
unformatted=$(gofmt -l scripts/backends)
if [ -n "$unformatted" ]; then echo "Run gofmt on: $unformatted"; exit 1; fi
go vet -C scripts/backends/go . cipherbench/runner
"""

variables = {k: v for k, v in os.environ.items() if k != "GOROOT"} | {"CACHE": str(layout.cache())}
done = run_in(
    [Environment.named("linters"), Environment.named("go")], SCRIPT, variables, layout.ROOT
)
print(done.stdout, end="")
sys.exit(done.returncode)
