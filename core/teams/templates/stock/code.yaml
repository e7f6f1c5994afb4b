version: 1
description: Readability and correctness, line by line; ends with findings and a verdict.
runs: review
teammates:
  - {seat: code, profile: code-reviewer}
  - {seat: correctness, profile: correctness-reviewer}
