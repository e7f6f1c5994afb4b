version: 1
description: Three to five teammates, a hypothesis each, who try to disprove the others; ends with a ranking.
runs: stages
claims: hypotheses
statuses: {stands: confirmed, falls: refuted, open: open}
teammates:
  - {seat: investigator-a, profile: investigator}
  - {seat: investigator-b, profile: investigator}
  - {seat: investigator-c, profile: investigator}
  - {seat: investigator-d, profile: investigator}
  - {seat: investigator-e, profile: investigator}
stages:
  - does: suppose
    title: Form hypotheses
    least: 3
  - does: test
    title: Test
  - does: challenge
    title: Disprove
    brief: Try to disprove each hypothesis but your own. Write to its owner if you need something from them.
  - does: vote
    title: Vote
  - does: rule
    title: Rank
    brief: Rank the hypotheses, the likeliest first. For each that stays open, name the observation that would settle it.
