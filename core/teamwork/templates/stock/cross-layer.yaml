version: 1
description: Backend, frontend and tests, with a reviewer if the change calls for one; ends with a branch.
runs: build
guidance: >
  Divide the work by layer. Fix the interface between the layers in the tasks' descriptions, so that both can start at
  once. The tester's tasks depend on what they test. If the change is risky, give the reviewer a last task that depends
  on all the others and names no file.
teammates:
  - {seat: backend, profile: backend-developer}
  - {seat: frontend, profile: frontend-developer}
  - {seat: tester, profile: test-writer}
  - seat: reviewer
    profile: module-owner
    brief: You change nothing. Read what the others built, challenge its assumptions, and hand in what you found.
