version: 1
description: Two or three teammates with a share of the files each; every plan needs approval; ends with a branch.
runs: build
approval: true
guidance: >
  List every file that must be migrated, and share them out evenly among two or three teammates, a folder at a time.
  Keep the shared fixtures and helpers for yourself, and migrate those first. State the pattern to follow in each task.
teammates:
  - {seat: migrator-a, profile: migrator}
  - {seat: migrator-b, profile: migrator}
  - {seat: migrator-c, profile: migrator}
