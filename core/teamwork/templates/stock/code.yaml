version: 1
description: Whether the code is right, and whether the next person can change it.
runs: review
teammates:
  - {seat: code, profile: code-reviewer}
  - {seat: correctness, profile: correctness-reviewer}
