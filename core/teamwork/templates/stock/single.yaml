version: 1
description: One agent reads and answers.
runs: stages
talks: false
teammates:
  - seat: reader
stages:
  - does: find
    title: Read and answer
    brief: Your summary is the answer that the person reads, so make it whole.
