version: 1
description: Security, performance and correctness.
runs: review
teammates:
  - {seat: security, profile: security-reviewer}
  - {seat: performance, profile: performance-reviewer}
  - {seat: correctness, profile: correctness-reviewer}
