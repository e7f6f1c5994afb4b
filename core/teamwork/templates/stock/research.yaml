version: 1
description: Two investigators and a devil's advocate; ends with which evidence held, and why.
runs: stages
teammates:
  - seat: investigator-a
    profile: investigator
    brief: Build the best case for the answer that the evidence favours.
  - seat: investigator-b
    profile: investigator
    brief: Explore the alternatives to the obvious answer, and build the best case for them.
  - seat: devils-advocate
stages:
  - does: find
    title: Investigate
    seats: [investigator-a, investigator-b]
  - does: challenge
    title: Challenge
    seats: [devils-advocate]
    least: 3
    brief: Test both investigators' findings. For each, ask what follows if it is wrong, and what was overlooked.
  - does: vote
    title: Vote
  - does: rule
    title: Judge
    brief: Answer the request, and say which evidence held under challenge and why.
