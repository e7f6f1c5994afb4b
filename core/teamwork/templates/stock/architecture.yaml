version: 1
description: Boundaries and interfaces, argued against a reviewer who wants less.
runs: review
teammates:
  - {seat: architecture, profile: architecture-reviewer}
  - {seat: code, profile: code-reviewer}
  - {seat: security, profile: security-reviewer}
