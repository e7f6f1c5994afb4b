version: 1
description: An analyst, a proposer and an advocate; ends with a revised spec and GO, GO WITH CAVEATS or REVISE.
runs: stages
claims: points
statuses: {stands: accepted, falls: rejected, open: open}
needs_quote: false
verdicts: [GO, GO WITH CAVEATS, REVISE]
document: Revised spec
teammates:
  - {seat: analyst, profile: spec-analyst, work: scanning}
  - {seat: proposer, profile: scope-proposer}
  - {seat: advocate, profile: user-advocate}
stages:
  - does: find
    title: Find holes and cuts
    seats: [analyst, proposer]
    brief: The request is the spec. Quote it, or the code, wherever you can.
  - does: challenge
    title: Push back
    seats: [advocate]
  - does: vote
    title: Vote
  - does: rule
    title: Revise
    brief: >
      Accept the cuts that improve the spec and reject those that gut it. Write the revised spec in full, with the
      accepted holes closed. GO if it can be built as it stands, GO WITH CAVEATS if named risks remain, and REVISE if
      its author must answer something first.
