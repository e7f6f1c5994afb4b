version: 1
description: Architecture against plain code, with correctness between them; ends with findings and a verdict.
runs: review
teammates:
  - {seat: architecture, profile: architecture-reviewer}
  - {seat: code, profile: code-reviewer}
  - {seat: correctness, profile: correctness-reviewer}
