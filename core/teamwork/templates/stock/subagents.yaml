version: 1
description: Parallel readers with no messages; ends with one summary.
runs: stages
talks: false
teammates:
  - {seat: reader-a, profile: reader}
  - {seat: reader-b, profile: reader}
  - {seat: reader-c, profile: reader}
  - {seat: reader-d, profile: reader}
  - {seat: reader-e, profile: reader}
stages:
  - does: split
    title: Divide the reading
    least: 2
  - does: find
    title: Read
  - does: rule
    title: Summarise
    brief: Your summary is the answer that the person reads, so make it whole.
