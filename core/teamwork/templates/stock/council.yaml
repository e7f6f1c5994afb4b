version: 1
description: Four perspectives on mixed models; ends with a debate's decision record.
runs: debate
teammates:
  - {seat: maintainability, work: design}
  - {seat: performance}
  - {seat: security}
  - {seat: simplicity, model: haiku}
